// IEEE binary32 and bfloat16 as bit patterns. Nothing here uses the host's floating point, and
// what every lane goes through has no branches and 32-bit values, so that lane loops vectorise.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "isa/numeric/rounding.hpp"

namespace tilesim::numeric {

namespace binary32 {

inline constexpr std::uint32_t sign_bit = 0x80000000;
inline constexpr std::uint32_t infinity = 0x7F800000;
inline constexpr std::uint32_t quiet_nan = 0x7FC00000;
inline constexpr std::uint32_t smallest_normal = 0x00800000;
inline constexpr std::uint32_t fraction_mask = smallest_normal - 1;
inline constexpr int fraction_bits = 23;
inline constexpr int bias = 127;

constexpr bool is_negative(std::uint32_t word) { return word >= sign_bit; }
constexpr std::uint32_t magnitude(std::uint32_t word) { return word & ~sign_bit; }
constexpr int exponent_field(std::uint32_t word) { return magnitude(word) >> fraction_bits; }
constexpr bool is_finite(std::uint32_t word) { return magnitude(word) < infinity; }
constexpr bool is_nan(std::uint32_t word) { return magnitude(word) > infinity; }
constexpr bool is_subnormal(std::uint32_t word) { return magnitude(word) - 1 < fraction_mask; }

/// A word's value is significand * 2^(exponent - 23). Field 255 reads as any other.
constexpr int exponent(std::uint32_t word) { return std::max(exponent_field(word), 1) - bias; }
constexpr std::int32_t significand(std::uint32_t word) {
  const std::int32_t bits = (word & fraction_mask) | (exponent_field(word) ? smallest_normal : 0);
  return is_negative(word) ? -bits : bits;
}

}  // namespace binary32

/// shift_right to nearest even, for a shift from 0 and a value below 2^30 in size.
constexpr std::int32_t shift_to_even(std::int32_t value, int shift) {
  const std::uint32_t unit = 1U << std::min(shift, 31);
  const std::int32_t floor = value >> std::min(shift, 31);
  return floor + (2 * (value & (unit - 1)) + (floor & 1) > unit);
}

/// value * 2^scale to the nearest binary32, ties to even. Anything below the smallest normal
/// becomes a zero of its sign, and an exact zero is positive.
constexpr std::uint32_t to_binary32(std::int32_t value, int scale) {
  using namespace binary32;
  const std::uint32_t size = value < 0 ? 0U - value : value;
  const int spare = std::countl_zero(size | 1);
  const std::uint32_t digits = size << spare;
  const std::uint32_t rounded = (digits >> 8) + ((digits & 0xFF) + (digits >> 8 & 1) > 0x80);
  const int field = 31 - spare + scale + bias;
  // The hidden bit lands in the field, so a carry out of the fraction needs no special case.
  const std::uint32_t normal = (static_cast<std::uint32_t>(field - 1) << fraction_bits) + rounded;
  const std::uint32_t bounded = field > 254 ? infinity : normal;
  return (value & sign_bit) | (field < 1 || value == 0 ? 0 : bounded);
}

constexpr std::uint32_t widen_bfloat16(std::uint16_t word) { return std::uint32_t{word} << 16; }

/// binary32 to bfloat16 under one mode. Subnormals round like any number. A NaN is cut, and kept
/// from reading as an infinity.
class Narrowing {
 public:
  constexpr explicit Narrowing(Rounding mode) {
    for (const int kept : {2, 3, -2, -3}) {
      const auto grows = [&](int rest) {
        return shift_right(kept * 0x10000 + (kept < 0 ? -rest : rest), 16, mode) != kept;
      };
      nudges_[2 * (kept < 0) + (kept & 1)] = grows(1)        ? 0xFFFF
                                             : grows(0x8000) ? 0x8000
                                             : grows(0xFFFF) ? 0x7FFF
                                                             : 0;
    }
  }

  constexpr std::uint16_t operator()(std::uint32_t word) const {
    using namespace binary32;
    const auto [plus_even, plus_odd, minus_even, minus_odd] = nudges_;
    const std::uint32_t even = is_negative(word) ? minus_even : plus_even;
    const std::uint32_t odd = is_negative(word) ? minus_odd : plus_odd;
    const std::uint32_t rounded = (word + (word & 0x10000 ? odd : even)) >> 16;
    return is_nan(word) ? word >> 16 | ((word & fraction_mask) >> 16 == 0) : rounded;
  }

  /// What to add to a word so that cutting it rounds, by its sign and the last bit kept.
  [[nodiscard]] constexpr std::uint32_t nudge(bool is_negative, bool is_odd) const {
    return nudges_[2 * is_negative + is_odd];
  }

 private:
  std::array<std::uint32_t, 4> nudges_{};
};

/// word * 2^shift as an int32, rounded and clamped. A NaN gives the largest integer.
struct Fixed {
  std::int32_t value;
  bool in_range;
  bool exact;
};

constexpr Fixed to_fixed(std::uint32_t word, int shift, Rounding mode) {
  using namespace binary32;
  if (is_nan(word)) return {INT32_MAX, false, false};
  const std::int64_t bits = significand(word);
  const int up = exponent(word) - fraction_bits + shift;
  const std::int64_t whole = up >= 0 ? bits << std::min(up, 32) : shift_right(bits, -up, mode);
  const std::int64_t clamped = Range{INT32_MIN, INT32_MAX}.clamp(whole);
  return {static_cast<std::int32_t>(clamped), clamped == whole,
          up >= 0 || discarded(bits, -up) == Discarded::nothing};
}

}  // namespace tilesim::numeric
