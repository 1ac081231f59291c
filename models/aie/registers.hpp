#pragma once

#include "models/aie/device.hpp"

// The array's address space, as a runtime sequence writes to it.
namespace tilesim::models::aie {

inline constexpr std::uint32_t tile_offset_mask = 0xFFFFF;
inline constexpr std::uint32_t core_control_offset = 0x32000;

constexpr std::uint32_t address_in(TileId tile, std::uint32_t offset) {
  return tile.column << 25 | tile.row << 20 | (offset & tile_offset_mask);
}
constexpr TileId tile_at(std::uint32_t address) { return {address >> 25, address >> 20 & 31}; }

constexpr std::uint32_t lock_address(LockId lock) {
  return address_in(lock.tile, lock.tile.traits().lock_registers + 16 * lock.index);
}
constexpr std::uint32_t descriptor_address(TileId tile, unsigned id) {
  return address_in(tile, tile.traits().descriptor_registers + 32 * id);
}
constexpr unsigned channel_number(const Port& port) {
  return (port.direction == Direction::mm2s ? port.tile.traits().channels : 0) + port.channel;
}
constexpr Port numbered_channel(TileId tile, unsigned number) {
  const unsigned each_way = tile.traits().channels;
  return {tile, number < each_way ? Direction::s2mm : Direction::mm2s, number % each_way};
}
constexpr std::uint32_t queue_address(const Port& port) {
  return address_in(port.tile, port.tile.traits().channel_registers + 8 * channel_number(port) + 4);
}

/// What is written to a channel's queue: a chain of descriptors, to run `repeats` + 1 times.
struct Task {
  static constexpr unsigned max_repeats = 255;

  unsigned first = 0;
  unsigned repeats = 0;
  bool issues_token = false;

  [[nodiscard]] constexpr std::uint32_t word() const {
    return first | repeats << 16 | static_cast<std::uint32_t>(issues_token) << 31;
  }
  static constexpr Task from_word(std::uint32_t word, TileKind kind) {
    return {word & (kind == TileKind::memory ? 63 : 15), word >> 16 & max_repeats, word >> 31 != 0};
  }
};

struct Register {
  enum class Kind { memory, lock, descriptor, channel_control, queue, core_control, trace, other };

  Kind kind;
  unsigned index = 0;  ///< Of the byte, lock, descriptor or channel.
  unsigned word = 0;   ///< Within a descriptor.
};

Register register_at(std::uint32_t address);

}  // namespace tilesim::models::aie
