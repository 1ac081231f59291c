#pragma once

#include "models/aie/registers.hpp"

// The registers of events, timers and trace units, from mlir-aie's database of AIE2's.
namespace tilesim::models::aie {

/// A part of a tile that has events, a timer and a trace unit of its own. The order is that of the
/// packet types by which mlir-aie tells their traces apart.
enum class ModuleKind { core, memory, shim, memory_tile };

/// Offsets from a module's `event_registers`. Where one holds several events, each has a byte.
namespace event_register {
inline constexpr std::uint32_t timer_control = 0x00, timer_reset = 0x01, generate = 0x08,
                               broadcasts = 0x10, broadcast_blocks = 0x50, trace_control = 0xD0,
                               trace_start = 0xD2, trace_stop = 0xD3, trace_packet = 0xD4,
                               trace_status = 0xD8, trace_slots = 0xE0, timer = 0xF8,
                               combo_inputs = 0x400, combo_control = 0x404, edge_control = 0x408,
                               groups = 0x500, end = 0x600;
}

struct ModuleTraits {
  const char* name;
  std::uint32_t event_registers, counter_registers;
  std::uint32_t port_selection, lock_selection, channel_selection;  ///< 0 where it has none.
  unsigned event_mask, selected_locks;

  [[nodiscard]] constexpr bool has_register(std::uint32_t offset) const {
    const auto is_in = [&](std::uint32_t first, std::uint32_t bytes) {
      return first != 0 && offset - first < bytes;
    };
    return is_in(event_registers, event_register::end) || is_in(counter_registers, 0x100) ||
           is_in(port_selection, 8) || is_in(lock_selection, 4 * selected_locks) ||
           is_in(channel_selection, 4);
  }
};

inline constexpr std::array<ModuleTraits, 4> module_traits{{
    {"core", 0x34000, 0x31500, 0x3FF00, 0, 0, 0x7F, 0},
    {"memory module", 0x14000, 0x11000, 0, 0x1F100, 0, 0x7F, 8},
    {"shim tile", 0x34000, 0x31000, 0x3FF00, 0x14100, 0, 0x7F, 6},
    {"memory tile", 0x94000, 0x91000, 0xB0F00, 0xC0400, 0xA06A0, 0xFF, 8},
}};

inline constexpr unsigned trace_slot_count = 8, broadcast_count = 16;
inline constexpr std::uint32_t timer_reset_bit = 1U << 31, trace_mode_mask = 3;
/// In a byte of `port_selection`, above the port's number.
inline constexpr unsigned master_port_bit = 32;

struct ModuleId {
  TileId tile;
  ModuleKind kind;

  /// The module of a tile's switch: of a compute tile, its core.
  static constexpr ModuleId of_switch(TileId tile) {
    constexpr std::array kinds{ModuleKind::shim, ModuleKind::memory_tile, ModuleKind::core};
    return {tile, kinds[static_cast<unsigned>(tile.kind())]};
  }
  /// The module of a tile's locks and DMA.
  static constexpr ModuleId of_memory(TileId tile) {
    return tile.kind() == TileKind::compute ? ModuleId{tile, ModuleKind::memory} : of_switch(tile);
  }
  static constexpr ModuleId at(std::uint32_t address) {
    const bool is_low = (address & tile_offset_mask) < program_memory_offset;
    return is_low ? of_memory(tile_at(address)) : of_switch(tile_at(address));
  }

  [[nodiscard]] constexpr const ModuleTraits& traits() const {
    return module_traits[static_cast<unsigned>(kind)];
  }
  /// Of one of its `event_register`s.
  [[nodiscard]] constexpr std::uint32_t address(std::uint32_t offset) const {
    return address_in(tile, traits().event_registers + offset);
  }
  /// Where its trace unit meets the switch.
  [[nodiscard]] constexpr Port trace_port() const {
    return {tile, Direction::mm2s, kind == ModuleKind::memory ? 1U : 0U, false, Bundle::trace};
  }
  auto operator<=>(const ModuleId&) const = default;
};

inline std::string to_string(ModuleId id) { return id.traits().name + (' ' + to_string(id.tile)); }

}  // namespace tilesim::models::aie
