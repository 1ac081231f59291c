// When an instruction reads and writes. It issues at stage 1. A read sees what was written in
// earlier cycles, so a result of stage w reaches a read of stage r that issues w - r + 1 later.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

#include "isa/aie/architecture.hpp"
#include "isa/aie/encoding/outline.hpp"

namespace tilesim::aie::encoding {

/// A way by which a result reaches a reader one cycle sooner.
enum class Bypass : std::uint8_t { none, move, accumulate };

inline constexpr unsigned delay_slots = 5;

/// The registers of an address are read and stepped at stage 1, whatever this says.
struct Itinerary {
  /// A register, in lower case, that is not read when the others of its kind are.
  struct Exception {
    std::string_view name;
    std::uint8_t stage;
  };

  std::string_view outlines;

  std::uint8_t result = 1;
  // Where they differ from `result`: a scalar, and the flags and other special registers.
  std::uint8_t scalar_result = 0, flags = 0;
  std::uint8_t fifo = 0;       ///< When it reads a FIFO's buffer, and writes it back.
  std::uint8_t word_read = 0;  ///< When a store of part of a word reads the rest.
  std::uint8_t memory = 0;     ///< When it loads or stores.

  // When it reads operands of each kind. A sign register goes with the shift.
  std::uint8_t scalar = 1, vector = 1, accumulator = 1, shift = 1;
  /// When it reads the state that its syntax does not show: modes, locks, streams and tables.
  std::uint8_t modes = 1;
  std::initializer_list<Exception> except = {};

  /// `move` carries vectors and their exponents, and `accumulate` accumulators.
  Bypass gives = Bypass::none, takes = Bypass::none;

  /// Of the part of an operand that lies in that file.
  [[nodiscard]] unsigned read_stage(const Instruction& instruction, unsigned operand,
                                    File file) const;
  [[nodiscard]] unsigned write_stage(File file) const;
};

/// The first row of the chip's table that matches. Most scalar work has none, and takes one cycle.
const Itinerary& itinerary_of(Architecture architecture, const Outline& outline);

/// The bypass that can carry the part of a register that lies in that file.
Bypass bypass_for(const MachineRegister& of, File file);

extern const std::span<const Itinerary> aie2_itineraries, aie2p_itineraries;

}  // namespace tilesim::aie::encoding
