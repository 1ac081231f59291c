// Sums as the AIE accumulator adder takes them: each term is first rounded to a grid that the
// largest one sets, so there is no guard bit and cancellation brings nothing back.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "isa/numeric/binary32.hpp"

namespace tilesim::numeric {

/// One addend, worth significand * 2^(place - 23). A product is not renormalised.
struct Term {
  /// So far down that a zero, or a product with one, never sets the grid.
  static constexpr int no_place = -1000;
  /// Bits of `unusual`.
  static constexpr unsigned nan = 1, plus_infinity = 2, minus_infinity = 4, subnormal = 8;
  static constexpr unsigned infinite = plus_infinity | minus_infinity, not_finite = nan | infinite;

  std::int32_t significand = 0;
  int place = no_place;
  unsigned unusual = 0;
};

constexpr Term term_of(std::uint32_t word) {
  using namespace binary32;
  const unsigned infinite = is_negative(word) ? Term::minus_infinity : Term::plus_infinity;
  return {significand(word), magnitude(word) == 0 ? Term::no_place : exponent(word),
          (is_subnormal(word) ? Term::subnormal : 0) | (is_nan(word) ? Term::nan : 0) |
              (magnitude(word) == infinity ? infinite : 0)};
}

/// The exact product of two bfloat16 numbers, whose significands end in 16 zeros.
constexpr Term operator*(const Term& a, const Term& b) {
  const std::int32_t product = (a.significand >> 16) * (b.significand >> 16)
                               << (32 - binary32::fraction_bits);
  const unsigned either = a.unusual | b.unusual;
  const unsigned infinite = product > 0   ? Term::plus_infinity
                            : product < 0 ? Term::minus_infinity
                                          : Term::nan;
  return {product, a.place + b.place,
          (either & ~Term::infinite) | (either & Term::infinite ? infinite : 0)};
}

template <std::size_t count>
constexpr int highest_place(const std::array<Term, count>& terms) {
  int highest = Term::no_place;
  for (const Term& term : terms) highest = std::max(highest, term.place);
  return highest;
}

template <std::size_t count>
constexpr unsigned unusual_among(const std::array<Term, count>& terms) {
  unsigned unusual = 0;
  for (const Term& term : terms) unusual |= term.unusual;
  return unusual;
}

/// Every term snaps to 23 bits below the highest place.
template <std::size_t count>
constexpr std::uint32_t sum_on_shared_grid(const std::array<Term, count>& terms) {
  const int top = highest_place(terms);
  std::int32_t total = 0;
  for (const Term& term : terms) total += shift_to_even(term.significand, top - term.place);
  return to_binary32(total, top - binary32::fraction_bits);
}

/// AIE2P's multiply-accumulate. The first term is the product, which claims one place more than
/// it has. The accumulators after it keep three bits below the grid.
template <std::size_t count>
constexpr std::uint32_t sum_with_guard_bits(const std::array<Term, count>& terms) {
  constexpr int guard_bits = 3;
  const int top = std::max(highest_place(terms), terms[0].place + 1);
  std::int32_t total = shift_to_even(terms[0].significand, top - terms[0].place) << guard_bits;
  for (std::size_t i = 1; i < count; ++i)
    total += shift_to_even(terms[i].significand << guard_bits, top - terms[i].place);
  return to_binary32(total, top - binary32::fraction_bits - guard_bits);
}

/// The result of a sum with an infinite or NaN term. `unusual` holds the bits of all terms, and
/// `as_numbers` is what they added up to when read as ordinary numbers, which shows in a NaN.
constexpr std::uint32_t not_finite_sum(unsigned unusual, std::uint32_t as_numbers) {
  using namespace binary32;
  switch (unusual & Term::not_finite) {
    case Term::plus_infinity: return infinity;
    case Term::minus_infinity: return sign_bit | infinity;
    default: return as_numbers | infinity | 1;
  }
}

}  // namespace tilesim::numeric
