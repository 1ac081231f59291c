#pragma once

#include <cstddef>
#include <cstdint>

namespace tilesim::models::aie {

struct Timing;

/// One step of the controller, which runs a sequence on the array.
struct Command {
  enum class Kind {
    write,  ///< The bits of `value` under `mask`.
    // These three write too, and differ in their time.
    block_word,     ///< Goes on from the word before, in one operation.
    address_patch,  ///< Of a host buffer.
    program,        ///< Stands for all of a core's code.

    take_token,  ///< Waits for a token of the channel whose queue is at `address`.
    poll,        ///< Waits until the register's bits under `mask` are `value`.
    add,         ///< To the 48-bit address held there. `mask` is the high word of the addend.
    reset,       ///< Of the whole array, but for its data memory.
  };

  Kind kind = Kind::write;
  std::uint32_t address = 0;
  std::uint32_t value = 0;
  std::uint32_t mask = UINT32_MAX;

  [[nodiscard]] bool writes() const { return kind <= Kind::program; }
  /// What it takes the controller, beside any wait.
  [[nodiscard]] unsigned cycles(const Timing& timing) const;
};

/// Host buffers lie 4 GiB apart, so that no transfer strays from one into another.
constexpr std::uint64_t host_address(std::size_t buffer) { return (buffer + 1) << 32; }

}  // namespace tilesim::models::aie
