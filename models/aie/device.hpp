#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>

#include "isa/aie/architecture.hpp"

// npu1 and npu2 as data.
namespace tilesim::models::aie {

enum class TileKind { shim, memory, compute };

struct TileTraits {
  const char* name;
  std::uint32_t memory_bytes, banks;
  unsigned locks, descriptors, channels, dimensions;
  std::uint32_t lock_registers, descriptor_registers, channel_registers;
  std::array<std::uint32_t, 2> status_registers;  ///< By Direction.
  std::uint32_t switch_registers;
};

inline constexpr std::array<TileTraits, 3> tile_traits{{
    {"shim tile", 0, 0, 16, 16, 2, 3, 0x14000, 0x1D000, 0x1D200, {0x1D220, 0x1D228}, 0x3F000},
    {"memory tile",
     512 * 1024,
     8,
     64,
     48,
     6,
     4,
     0xC0000,
     0xA0000,
     0xA0600,
     {0xA0660, 0xA0680},
     0xB0000},
    {"compute tile",
     64 * 1024,
     4,
     16,
     16,
     2,
     3,
     0x1F000,
     0x1D000,
     0x1DE00,
     {0x1DF00, 0x1DF10},
     0x3F000},
}};

inline constexpr unsigned array_rows = 6;
inline constexpr unsigned first_compute_row = 2;
inline constexpr int max_lock_value = 63;
inline constexpr unsigned task_queue_depth = 4;
inline constexpr unsigned cascade_bytes = 64;

struct TileId {
  unsigned column = 0, row = 0;

  [[nodiscard]] constexpr TileKind kind() const {
    return static_cast<TileKind>(std::min(row, first_compute_row));
  }
  [[nodiscard]] constexpr const TileTraits& traits() const {
    return tile_traits[static_cast<unsigned>(kind())];
  }
  auto operator<=>(const TileId&) const = default;
};

/// The tiles whose memory and locks a core reaches, in the order of its addresses and lock ids:
/// south, west, north and its own. Some may lie off the array, or be no compute tiles.
constexpr std::array<TileId, 4> seen_by_core(TileId tile) {
  const auto [column, row] = tile;
  return {{{column, row - 1}, {column - 1, row}, {column, row + 1}, tile}};
}

/// The same for the DMA of a memory tile: west, its own and east.
constexpr std::array<TileId, 3> seen_by_memory_tile(TileId tile) {
  return {{{tile.column - 1, tile.row}, tile, {tile.column + 1, tile.row}}};
}

struct LockId {
  TileId tile;
  unsigned index = 0;

  auto operator<=>(const LockId&) const = default;
};

enum class Direction { s2mm, mm2s };

/// A group of a stream switch's ports, in the order of their registers.
enum class Bundle { core, dma, control, fifo, south, west, north, east, trace };
inline constexpr std::array bundle_names{"Core", "DMA",   "TileControl", "FIFO", "South",
                                         "West", "North", "East",        "Trace"};

/// Where a stream begins (mm2s) or ends (s2mm): a DMA channel, or the core's own port.
struct Port {
  TileId tile;
  Direction direction = Direction::s2mm;
  unsigned channel = 0;
  bool is_core = false;
  std::optional<Bundle> bundle = {};  ///< For any other port of the tile's switch.

  [[nodiscard]] constexpr bool is_dma() const { return !is_core && !bundle; }
  auto operator<=>(const Port&) const = default;
};

inline std::string to_string(TileId tile) {
  return '(' + std::to_string(tile.column) + ", " + std::to_string(tile.row) + ')';
}

inline std::string to_string(const Port& port) {
  if (port.bundle) {
    return bundle_names[static_cast<unsigned>(*port.bundle)] +
           (' ' + std::to_string(port.channel)) + " of tile " + to_string(port.tile);
  }
  if (port.is_core) return "the stream of core " + to_string(port.tile);
  return (port.direction == Direction::s2mm ? "S2MM " : "MM2S ") + std::to_string(port.channel) +
         " of tile " + to_string(port.tile);
}

struct Timing;

struct Device {
  tilesim::aie::Architecture architecture;
  unsigned columns;

  /// timing.hpp has the type.
  [[nodiscard]] const Timing& timing() const;
  [[nodiscard]] constexpr bool has(TileId tile) const {
    return tile.column < columns && tile.row < array_rows;
  }
};

inline constexpr Device npu1{tilesim::aie::Architecture::aie2, 4};
inline constexpr Device npu2{tilesim::aie::Architecture::aie2p, 8};

}  // namespace tilesim::models::aie
