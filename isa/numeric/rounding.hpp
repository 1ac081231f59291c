#pragma once

#include <algorithm>
#include <cstdint>

#include "isa/numeric/rounding_mode.hpp"

namespace tilesim::numeric {

/// What a right shift throws away, as a share of the last bit that it keeps.
enum class Discarded { nothing, below_half, half, above_half };

constexpr Discarded discarded(std::uint64_t bits, unsigned shift) {
  if (shift == 0) return Discarded::nothing;
  if (shift > 64) return bits == 0 ? Discarded::nothing : Discarded::below_half;
  constexpr std::uint64_t half = std::uint64_t{1} << 63;
  const std::uint64_t fraction = bits << (64 - shift);
  return Discarded{(fraction > 0) + (fraction >= half) + (fraction > half)};
}

/// Whether a number rounds to the integer above its floor. `rest` is its distance from that floor.
constexpr bool rounds_up(Rounding mode, Discarded rest, bool negative, bool floor_is_odd) {
  const bool inexact = rest != Discarded::nothing;
  const auto nearest = [rest](bool tie_goes_up) {
    return rest >= (tie_goes_up ? Discarded::half : Discarded::above_half);
  };
  switch (mode) {
    case Rounding::floor: return false;
    case Rounding::ceil: return inexact;
    case Rounding::symmetric_floor: return inexact && negative;
    case Rounding::symmetric_ceil: return inexact && !negative;
    case Rounding::negative_inf: return nearest(false);
    case Rounding::positive_inf: return nearest(true);
    case Rounding::symmetric_zero: return nearest(negative);
    case Rounding::symmetric_inf: return nearest(!negative);
    case Rounding::conv_even: return nearest(floor_is_odd);
    case Rounding::conv_odd: return nearest(!floor_is_odd);
  }
  return false;
}

/// value / 2^shift, rounded. Any shift is allowed. A sign and a magnitude, as in a float, go in as
/// their product, since the modes are defined on the number line.
constexpr std::int64_t shift_right(std::int64_t value, unsigned shift, Rounding mode) {
  const std::int64_t floor = value >> std::min(shift, 63U);
  // Past 64 bits, all that is left of a negative number lies just under zero.
  const Discarded rest = shift > 64 && value < 0 ? Discarded::above_half : discarded(value, shift);
  return floor + rounds_up(mode, rest, value < 0, floor & 1);
}

/// The values that a saturating result may take.
struct Range {
  std::int64_t lowest = INT64_MIN;
  std::int64_t highest = INT64_MAX;

  [[nodiscard]] constexpr std::int64_t clamp(std::int64_t value) const {
    return std::clamp(value, lowest, highest);
  }
};

/// For a result of 1 to 63 bits, or 64 if signed. Without saturation nothing is clamped, and the
/// result wraps when its low bits are taken.
constexpr Range saturation_range(Saturation mode, unsigned bits, bool is_signed) {
  if (mode == Saturation::none) return {};
  const std::int64_t highest = INT64_MAX >> (63 - bits + is_signed);
  if (!is_signed) return {0, highest};
  return {mode == Saturation::symmetric ? -highest : -highest - 1, highest};
}

}  // namespace tilesim::numeric
