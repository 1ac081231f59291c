#pragma once

#include "models/aie/descriptor.hpp"
#include "models/aie/device.hpp"

// The array's address space, as a runtime sequence writes to it.
namespace tilesim::models::aie {

inline constexpr std::uint32_t tile_offset_mask = 0xFFFFF;

// Of a compute tile.
inline constexpr std::uint32_t program_memory_offset = 0x20000, program_memory_size = 16 * 1024;
inline constexpr std::uint32_t core_control_offset = 0x32000, core_status_offset = 0x32004;
inline constexpr std::uint32_t core_enable_bit = 1, core_reset_bit = 2, core_done_bit = 1 << 20;
/// While this is 1, the core sees its tile's registers at `processor_bus_window`.
inline constexpr std::uint32_t processor_bus_offset = 0x32038, processor_bus_window = 0x80000;
inline constexpr std::uint32_t cascade_control_offset = 0x36060;
inline constexpr std::uint32_t cascade_from_west_bit = 1, cascade_to_east_bit = 2;

// Of a shim tile.
inline constexpr std::uint32_t mux_offset = 0x1F000, demux_offset = 0x1F004;

// A switch has a word for each master, then for each slave, and then for each slave's rules.
inline constexpr unsigned first_slave_word = 64, first_rule_word = 128, switch_words = 256;

// Of a channel's control register. On a shim, the reset bit and the next pause it instead.
inline constexpr std::uint32_t channel_reset_bit = 2, out_of_order_bit = 8,
                               controller_id_mask = 0xFF00;
inline constexpr std::uint32_t finish_on_last_mask = 0x30000;
// Of its status.
inline constexpr unsigned queue_size_shift = 20;
inline constexpr std::uint32_t channel_running_bit = 1 << 19, queue_overflow_bit = 1 << 18;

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

constexpr std::uint32_t channel_control_address(const Port& port) {
  return queue_address(port) - 4;
}
constexpr std::uint32_t channel_status_address(const Port& port) {
  const std::uint32_t first =
      port.tile.traits().status_registers[static_cast<unsigned>(port.direction)];
  return address_in(port.tile, first + 4 * port.channel);
}
/// Only the MM2S channels of npu2's memory tiles have one.
constexpr std::uint32_t pad_word_address(const Port& port) {
  return address_in(port.tile, 0xA06E0 + 4 * port.channel);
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

/// What the address of a read asks of a lock. The read gives 1 if that was done.
struct LockRequest {
  bool acquires;
  int value;

  static constexpr LockRequest from_word(unsigned word) {
    return {(word & 0x80) != 0, lock_value(word & 0x7F)};
  }
};

struct Register {
  enum class Kind {
    memory,
    program_memory,
    lock,
    lock_request,  ///< Reading it uses a lock. Its `word` is a LockRequest.
    descriptor,
    channel_control,
    queue,
    channel_status,
    pad_word,
    core_control,
    core_status,
    cascade_control,
    stream_switch,
    merge,  ///< The deterministic merge of one of a switch's first two arbiters.
    shim_mux,
    trace,  ///< Counters, timers, events and trace units.
    inert,  ///< Clock gates and the like, which change no word. They only keep what is written.
    other,  ///< Not modelled.
  };

  Kind kind;
  unsigned index = 0;  ///< Of the byte, lock, descriptor, channel, arbiter, or word of a switch.
  unsigned word = 0;   ///< Within a descriptor or a merge, or among the requests of a lock.
};

Register register_at(std::uint32_t address);
/// The channel whose control, queue or status register that is.
inline Port channel_at(std::uint32_t address) {
  return numbered_channel(tile_at(address), register_at(address).index);
}
/// As in "register 0x32000 of compute tile (0, 2)".
std::string describe_register(std::uint32_t address);

}  // namespace tilesim::models::aie
