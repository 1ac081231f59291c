// When an instruction reads and writes. It issues at stage 1. A read sees what was written in
// earlier cycles, so a result of stage w reaches a read of stage r that issues w - r + 1 later.
#pragma once

#include <cstdint>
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
  std::string_view outlines;

  std::uint8_t result = 1;
  std::uint8_t scalar_result = 0;  ///< Of a scalar beside a wider result, if that differs.
  std::uint8_t memory = 0;         ///< When it loads or stores.

  // When it reads operands of each kind, and the state that its syntax does not show.
  std::uint8_t scalar = 1, vector = 1, accumulator = 1, shift = 1, modes = 1;

  /// `move` carries vector registers, and `accumulate` accumulators.
  Bypass gives = Bypass::none, takes = Bypass::none;

  [[nodiscard]] unsigned read_stage(File file) const;
  [[nodiscard]] unsigned write_stage(File file) const;
};

/// The first row of the chip's table that matches. Most scalar work has none, and takes one cycle.
const Itinerary& itinerary_of(Architecture architecture, const Outline& outline);

/// The bypass that can carry a register of that file.
Bypass bypass_for(File file);

extern const std::span<const Itinerary> aie2_itineraries, aie2p_itineraries;

}  // namespace tilesim::aie::encoding
