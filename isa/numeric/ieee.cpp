#include "isa/numeric/ieee.hpp"

#include <algorithm>
#include <utility>

#include "isa/numeric/rounding.hpp"

namespace tilesim::numeric::ieee {
namespace {

constexpr Real invalid_result{.kind = Real::invalid_nan};

constexpr Real signed_infinity(bool negative) { return {0, 0, negative, Real::infinite}; }
constexpr Real signed_zero(bool negative) { return {0, 0, negative}; }
constexpr Real nan_from(const Real& a, const Real& b) { return {.kind = std::max(a.kind, b.kind)}; }

/// Rounds to odd: the last bit tells whether anything fell off.
constexpr Uint128 shift_right_sticky(Uint128 value, int shift) {
  if (shift >= 128) return value != 0;
  return value >> shift | (value >> shift << shift != value);
}

/// The same nonzero value, with a significand of `bits` bits.
[[gnu::always_inline]] constexpr Real with_width(Real value, int bits) {
  const int excess = bit_width(value.significand) - bits;
  value.significand =
      excess > 0 ? shift_right_sticky(value.significand, excess) : value.significand << -excess;
  value.exponent += excess;
  return value;
}

/// Whether a magnitude rounds to the integer above it.
constexpr bool rounds_away(Mode mode, Discarded rest, bool negative, bool is_odd) {
  const auto as = [=](Rounding rounding) { return rounds_up(rounding, rest, false, is_odd); };
  switch (mode) {
    case Mode::nearest_even: return as(Rounding::conv_even);
    case Mode::toward_zero: return false;
    case Mode::down: return negative && as(Rounding::ceil);
    case Mode::up: return !negative && as(Rounding::ceil);
    case Mode::nearest_away: return as(Rounding::positive_inf);
    case Mode::odd: return !is_odd && as(Rounding::ceil);
    case Mode::nearest_up: return as(negative ? Rounding::negative_inf : Rounding::positive_inf);
  }
  return false;
}

std::uint64_t overflowed(Format format, bool negative, Environment& environment) {
  environment.flags |= overflow | inexact;
  const bool to_infinity =
      format.has_infinity && rounds_away(environment.mode, Discarded::above_half, negative, true);
  return format.largest() + to_infinity;
}

std::uint64_t pack_magnitude(Format format, const Real& value, Environment& environment) {
  const std::uint64_t significand = with_width(value, 64).significand;
  const auto rounded = [&](unsigned shift) {
    const std::uint64_t kept = shift < 64 ? significand >> shift : 0;
    return kept +
           rounds_away(environment.mode, discarded(significand, shift), value.negative, kept & 1);
  };
  const int field = value.top() - 1 + format.bias();
  if (field >= 1 << format.exponent_bits) return overflowed(format, value.negative, environment);

  const int normal_shift = 63 - format.fraction_bits;
  const int shift = normal_shift + std::max(1 - field, 0);
  if (discarded(significand, shift) != Discarded::nothing) {
    const bool tiny =
        field < 0 || (field == 0 && rounded(normal_shift) >> (format.fraction_bits + 1) == 0);
    environment.flags |= inexact | (tiny ? underflow : 0);
  }
  // The leading bit, and any carry out of it, add to the exponent field.
  const std::uint64_t below = std::max(field - 1, 0);
  const std::uint64_t word = (below << format.fraction_bits) + rounded(shift);
  return word > format.largest() ? overflowed(format, value.negative, environment) : word;
}

}  // namespace

Real unpack(Format format, std::uint64_t word) {
  const bool negative = word & format.sign_bit();
  const std::uint64_t magnitude = word & (format.sign_bit() - 1);
  const std::uint64_t leading_bit = std::uint64_t{1} << format.fraction_bits;
  const std::uint64_t fraction = magnitude & (leading_bit - 1);
  if (magnitude > format.largest()) {
    if (fraction == 0) return signed_infinity(negative);
    const bool signalling = format.has_signalling_nan && fraction < leading_bit / 2;
    return {.kind = signalling ? Real::invalid_nan : Real::quiet_nan};
  }
  const int field = magnitude >> format.fraction_bits;
  return {field ? leading_bit | fraction : fraction,
          std::max(field, 1) - format.bias() - format.fraction_bits, negative};
}

std::uint64_t pack(Format format, const Real& value, Environment& environment) {
  if (value.is_nan()) {
    if (value.kind == Real::invalid_nan) environment.flags |= invalid;
    return format.canonical_nan();
  }
  const std::uint64_t sign = value.negative ? format.sign_bit() : 0;
  if (value.kind == Real::infinite)
    return sign | (format.has_infinity ? format.largest() + 1
                                       : overflowed(format, value.negative, environment));
  return value.is_zero() ? sign : sign | pack_magnitude(format, value, environment);
}

Real round_to_integral(const Real& value, Environment& environment) {
  if (value.kind != Real::finite || value.exponent >= 0) return value;
  const int shift = -value.exponent;
  const Uint128 kept = shift < 128 ? value.significand >> shift : 0;
  const Discarded rest =
      discarded(shift_right_sticky(value.significand, std::max(shift - 2, 0)), std::min(shift, 2));
  if (rest != Discarded::nothing) environment.flags |= inexact;
  return {kept + rounds_away(environment.mode, rest, value.negative, kept & 1), 0, value.negative};
}

Uint128 to_integer(const Real& value, unsigned bits, bool is_signed, Environment& environment) {
  Environment rounding{environment.mode};
  const Real whole = round_to_integral(value, rounding);
  const bool negative = whole.negative && !whole.is_nan();
  const Uint128 highest = low_bits(bits - is_signed);
  const Uint128 limit = !negative ? highest : is_signed ? highest + 1 : 0;

  Uint128 magnitude = 0;
  if (!whole.is_zero()) {
    const bool representable = whole.kind == Real::finite && whole.top() <= 128;
    if (representable) magnitude = whole.significand << whole.exponent;
    if (!representable || magnitude > limit) {
      magnitude = limit;
      rounding.flags = invalid;
    }
  }
  environment.flags |= rounding.flags;
  return negative ? -magnitude : magnitude;
}

Real sum(const Real& a, const Real& b, Mode mode) {
  if (a.is_nan() || b.is_nan()) return nan_from(a, b);
  const bool subtracts = a.negative != b.negative;
  if (a.kind == Real::infinite) return b.kind == Real::infinite && subtracts ? invalid_result : a;
  if (b.kind == Real::infinite) return b;
  const Real cancelled = signed_zero(mode == Mode::down);
  if (a.is_zero()) return b.is_zero() && subtracts ? cancelled : b;
  if (b.is_zero()) return a;

  // Both now end in spare zeros, so bits fall off only where at most one can cancel.
  Real large = with_width(a, 126);
  Real small = with_width(b, 126);
  if (std::pair(large.exponent, large.significand) < std::pair(small.exponent, small.significand))
    std::swap(large, small);
  const Uint128 aligned = shift_right_sticky(small.significand, large.exponent - small.exponent);
  large.significand += subtracts ? -aligned : aligned;
  return large.is_zero() ? cancelled : large;
}

Real product(const Real& a, const Real& b) {
  if (a.is_nan() || b.is_nan()) return nan_from(a, b);
  const bool negative = a.negative != b.negative;
  if (a.kind == Real::infinite || b.kind == Real::infinite)
    return a.is_zero() || b.is_zero() ? invalid_result : signed_infinity(negative);
  return {a.significand * b.significand, a.exponent + b.exponent, negative};
}

Real quotient(const Real& a, const Real& b, Environment& environment) {
  if (a.is_nan() || b.is_nan()) return nan_from(a, b);
  const bool negative = a.negative != b.negative;
  if (a.kind == Real::infinite)
    return b.kind == Real::infinite ? invalid_result : signed_infinity(negative);
  if (b.is_zero()) {
    if (a.is_zero()) return invalid_result;
    environment.flags |= divide_by_zero;
    return signed_infinity(negative);
  }
  if (a.is_zero() || b.kind == Real::infinite) return signed_zero(negative);

  // Two steps of long division leave enough bits to round even the quotient's square root.
  constexpr int step = 60;
  const Real dividend = with_width(a, 64 + step);
  const Real divisor = with_width(b, 64);
  const Uint128 rest = dividend.significand % divisor.significand << step;
  return {dividend.significand / divisor.significand << step | rest / divisor.significand |
              (rest % divisor.significand != 0),
          dividend.exponent - divisor.exponent - step, negative};
}

Real square_root(const Real& a) {
  if (a.is_nan() || a.is_zero()) return a;
  if (a.negative) return invalid_result;
  if (a.kind == Real::infinite) return a;

  const Real square = with_width(a, a.top() % 2 == 0 ? 126 : 125);  // Its exponent is even.
  std::uint64_t root = 0;
  for (std::uint64_t bit = std::uint64_t{1} << 62; bit != 0; bit >>= 1)
    if (Uint128{root | bit} * (root | bit) <= square.significand) root |= bit;
  return {root | (Uint128{root} * root != square.significand), square.exponent / 2};
}

std::partial_ordering compare(const Real& a, const Real& b) {
  if (a.is_nan() || b.is_nan()) return std::partial_ordering::unordered;
  const auto rank = [](const Real& x) {
    const int size = x.kind == Real::infinite ? 2 : !x.is_zero();
    return x.negative ? -size : size;
  };
  if (rank(a) != rank(b) || a.is_zero() || a.kind == Real::infinite) return rank(a) <=> rank(b);
  const auto size = [](const Real& x) {
    return std::pair(x.top(), with_width(x, 128).significand);
  };
  return a.negative ? size(b) <=> size(a) : size(a) <=> size(b);
}

}  // namespace tilesim::numeric::ieee
