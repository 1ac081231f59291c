// IEEE 754 arithmetic in integers, for any binary format up to binary64. An operation is three
// steps: `unpack` the words, compute on `Real`s, and `pack` the result, which is the one rounding.
//
//   pack(binary32, sum(product(a, b), c, environment.mode), environment)
//
// As on RISC-V, every NaN result is the canonical one, and tininess is judged after rounding.
#pragma once

#include <bit>
#include <compare>
#include <cstdint>

namespace tilesim::numeric::ieee {

using Uint128 = unsigned __int128;

constexpr int bit_width(Uint128 value) {
  const std::uint64_t high = value >> 64;
  return high ? 64 + std::bit_width(high) : std::bit_width(static_cast<std::uint64_t>(value));
}

/// A mask of 1 to 128 bits.
constexpr Uint128 low_bits(unsigned count) { return ~Uint128{0} >> (128 - count); }

struct Format {
  int exponent_bits;
  int fraction_bits;
  /// Without one, the top exponent holds numbers and a single NaN, and results saturate.
  bool has_infinity = true;
  bool has_signalling_nan = true;

  [[nodiscard]] constexpr int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  [[nodiscard]] constexpr std::uint64_t sign_bit() const {
    return std::uint64_t{1} << (exponent_bits + fraction_bits);
  }
  [[nodiscard]] constexpr std::uint64_t largest() const {
    return sign_bit() - 1 - (std::uint64_t{1} << (has_infinity ? fraction_bits : 0));
  }
  [[nodiscard]] constexpr std::uint64_t canonical_nan() const {
    return (largest() + 1) | std::uint64_t{1} << (fraction_bits - 1);
  }

  constexpr bool operator==(const Format&) const = default;
};

inline constexpr Format binary16{5, 10}, bfloat16{8, 7}, binary32{8, 23}, binary64{11, 52};
/// The Open Compute Project's 8-bit formats.
inline constexpr Format e4m3{4, 3, false, false}, e5m2{5, 2, true, false};

/// The first five have the codes of RISC-V's `frm`. In `nearest_up`, ties go towards +infinity.
enum class Mode { nearest_even, toward_zero, down, up, nearest_away, odd, nearest_up };

/// The bits of RISC-V's `fflags`.
inline constexpr unsigned inexact = 1, underflow = 2, overflow = 4, divide_by_zero = 8,
                          invalid = 16;

struct Environment {
  Mode mode = Mode::nearest_even;
  unsigned flags = 0;  ///< Only ever added to.
};

/// A finite one is significand * 2^exponent. Where a result has too many bits it is rounded to odd,
/// far enough down that `pack` rounds it as it would the exact result.
struct Real {
  /// A signalling NaN and an invalid operation both give `invalid_nan`, which `pack` reports.
  enum Kind : std::uint8_t { finite, infinite, quiet_nan, invalid_nan };

  Uint128 significand = 0;
  int exponent = 0;
  bool negative = false;
  Kind kind = finite;

  [[nodiscard]] constexpr bool is_zero() const { return kind == finite && significand == 0; }
  [[nodiscard]] constexpr bool is_nan() const { return kind >= quiet_nan; }
  /// A finite magnitude lies below 2^top().
  [[nodiscard]] constexpr int top() const { return exponent + bit_width(significand); }

  constexpr Real operator-() const { return {significand, exponent, !negative, kind}; }
  [[nodiscard]] constexpr Real magnitude() const { return {significand, exponent, false, kind}; }
  [[nodiscard]] constexpr Real scaled(int power) const {
    return {significand, exponent + power, negative, kind};
  }
};

/// Bits above the format's are ignored.
Real unpack(Format format, std::uint64_t word);
std::uint64_t pack(Format format, const Real& value, Environment& environment);

/// The low `bits` of `word`, as an integer.
constexpr Real from_integer(Uint128 word, unsigned bits, bool is_signed) {
  const bool negative = is_signed && (word >> (bits - 1) & 1);
  return {(negative ? -word : word) & low_bits(bits), 0, negative};
}

/// As RISC-V's FCVT: a value out of range is invalid and gives the nearer limit, and a NaN the
/// upper one. The result is in two's complement, extended to 128 bits.
Uint128 to_integer(const Real& value, unsigned bits, bool is_signed, Environment& environment);

/// The result's exponent is not negative. Raises `inexact` if the value changed.
Real round_to_integral(const Real& value, Environment& environment);

/// The most bits of significand that `sum` takes in an operand, and `product` in both together.
inline constexpr int widest_operand = 120;

/// `mode` gives the sign of an exact zero.
Real sum(const Real& a, const Real& b, Mode mode);
Real product(const Real& a, const Real& b);
/// For significands of up to 64 bits. Raises `divide_by_zero`.
Real quotient(const Real& a, const Real& b, Environment& environment);
Real square_root(const Real& a);

/// Zeros are equal, and a NaN is unordered.
std::partial_ordering compare(const Real& a, const Real& b);

}  // namespace tilesim::numeric::ieee
