// One lane of the float accumulator adder, which every add and multiply ends in.
#pragma once

#include <array>
#include <cstdint>

#include "isa/aie/float/functions.hpp"
#include "isa/aie/include/tilesim/float_controls.h"
#include "isa/numeric/shared_grid.hpp"

namespace tilesim::aie::floating {

using numeric::Term;

inline constexpr Notice unstable_nan{
    Notice::Kind::assumed_semantics,
    "this NaN's fraction bits have differed between runs on one AIE2 device"};
inline constexpr Notice not_finite_term{Notice::Kind::assumed_semantics,
                                        "AIE2P is taken to add infinities and NaNs as AIE2 does"};
inline constexpr Notice subnormal_term{Notice::Kind::assumed_semantics,
                                       "AIE2P is taken to count subnormal operands as AIE2 does"};
inline constexpr Notice zero_sign{Notice::Kind::assumed_semantics,
                                  "the sign of this zero result has not been measured"};
inline constexpr Notice two_accumulators{Notice::Kind::assumed_semantics,
                                         "AIE2P is taken to add two accumulators in a single step"};

/// The sign bit where `flag` is among the controls, to be XORed onto a word.
inline std::uint32_t sign_flip(Controls controls, Controls flag) {
  return controls & flag ? numeric::binary32::sign_bit : 0;
}

inline std::uint32_t first_accumulator(In first, unsigned lane, Controls controls) {
  if (controls & float_control::zero_first) return 0;
  return first.get<std::uint32_t>(lane) ^ sign_flip(controls, float_control::negate_first);
}

inline std::uint32_t second_accumulator(In second, unsigned lane, Controls controls) {
  return second.get<std::uint32_t>(lane) ^ sign_flip(controls, float_control::negate_second);
}

/// The none, one or two accumulators of a multiply.
template <std::size_t count>
using Accumulators = std::array<const Register*, count>;

/// Puts a lane's accumulators after its products.
template <std::size_t size, std::size_t count>
void append_accumulators(std::array<Term, size>& terms, const Accumulators<count>& from,
                         unsigned lane, Controls controls) {
  if constexpr (count > 0)
    terms[size - count] = numeric::term_of(first_accumulator(*from[0], lane, controls));
  if constexpr (count > 1)
    terms[size - 1] = numeric::term_of(second_accumulator(*from[1], lane, controls));
}

/// Infinities, NaNs and subnormal operands, kept off the ordinary path.
template <auto rule, std::size_t count>
[[gnu::noinline]] std::uint32_t settle_unusual(Context& context, unsigned lane,
                                               std::array<Term, count> terms, unsigned unusual,
                                               std::uint32_t word) {
  using namespace numeric::binary32;
  const bool is_aie2p = context.architecture == Architecture::aie2p;
  if (unusual & Term::not_finite) {
    word = numeric::not_finite_sum(unusual, word);
    if (is_aie2p) context.raise(not_finite_term, lane);
    if (!is_aie2p && (word & fraction_mask) > 1) context.raise(unstable_nan, lane);
  } else if (is_aie2p) {
    for (Term& term : terms)
      if (term.unusual) term = {};
    const numeric::Sum flushed = rule(terms);
    if (magnitude(numeric::to_binary32(flushed.value, flushed.scale)) != magnitude(word))
      context.raise(subnormal_term, lane);
  }
  return word;
}

/// Sums a lane by one of the rules of shared_grid.hpp. An underflow keeps its sign.
template <auto rule, std::size_t count>
[[gnu::always_inline]] inline std::uint32_t sum_lane(Context& context, unsigned lane,
                                                     const std::array<Term, count>& terms) {
  const numeric::Sum sum = rule(terms);
  const std::uint32_t word = numeric::to_binary32(sum.value, sum.scale);
  unsigned unusual = 0;
  for (const Term& term : terms) unusual |= term.unusual;
  return unusual ? settle_unusual<rule>(context, lane, terms, unusual, word) : word;
}

/// The same for a multiply, whose underflow is taken to be positive.
template <auto rule, std::size_t count>
[[gnu::always_inline]] inline std::uint32_t sum_products(Context& context, unsigned lane,
                                                         const std::array<Term, count>& terms,
                                                         Controls controls) {
  const std::uint32_t word = sum_lane<rule>(context, lane, terms);
  if (word != numeric::binary32::sign_bit) [[likely]]
    return word;
  if (!(controls & float_control::quiet)) context.raise(zero_sign, lane);
  return 0;
}

/// Nobody has measured how AIE2P takes two accumulators. That matters where both are in use and
/// some term has bits below the grid, since any order of adding is exact otherwise.
inline void check_two_accumulators(Context& context, unsigned lane,
                                   const std::array<Term, 3>& terms) {
  if (terms[1].significand == 0 || terms[2].significand == 0) return;
  const int top = numeric::highest_place(terms) + 2;  // Room for a partial sum's carries.
  for (const Term& term : terms)
    if (numeric::discarded(term.significand, top - term.place) != numeric::Discarded::nothing)
      context.raise(two_accumulators, lane);
}

}  // namespace tilesim::aie::floating
