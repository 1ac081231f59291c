// IEEE binary32 and bfloat16 as bit patterns. Nothing here uses the host's floating point.
#pragma once

#include <algorithm>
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
constexpr std::int64_t significand(std::uint32_t word) {
  const std::int64_t bits = (word & fraction_mask) | (exponent_field(word) ? smallest_normal : 0);
  return is_negative(word) ? -bits : bits;
}

}  // namespace binary32

/// shift_right to nearest even without a branch, for a value of under 61 bits and a shift from 0.
constexpr std::int64_t shift_to_even(std::int64_t value, int shift) {
  shift = std::min(shift, 62);
  return (2 * value + (std::int64_t{1} << shift) - 1 + ((value >> shift) & 1)) >> (shift + 1);
}

/// value * 2^scale to the nearest binary32, ties to even. Anything below the smallest normal
/// becomes a zero of its sign, and an exact zero is positive. The value has under 61 bits.
constexpr std::uint32_t to_binary32(std::int64_t value, int scale) {
  using namespace binary32;
  if (value == 0) return 0;
  const std::uint32_t sign = value < 0 ? sign_bit : 0;
  const std::uint64_t size = value < 0 ? -value : value;
  const int top = 63 - std::countl_zero(size);
  const int field = top + scale + bias;
  if (field < 1) return sign;
  if (field > 254) return sign | infinity;
  // The hidden bit lands in the field, so a carry out of the fraction needs no special case.
  const std::int64_t rounded = shift_to_even(size << (59 - top), 59 - fraction_bits);
  return sign | static_cast<std::uint32_t>(((field - 1) << fraction_bits) + rounded);
}

constexpr std::uint32_t widen_bfloat16(std::uint16_t word) { return std::uint32_t{word} << 16; }

/// Subnormals round like any number. A NaN is cut, and kept from reading as an infinity.
constexpr std::uint16_t narrow_to_bfloat16(std::uint32_t word, Rounding mode) {
  using namespace binary32;
  if (is_nan(word)) return word >> 16 | ((word & fraction_mask) >> 16 == 0);
  const std::int64_t size = magnitude(word);
  if (!is_negative(word)) return shift_right(size, 16, mode);
  return sign_bit >> 16 | -shift_right(-size, 16, mode);
}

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
