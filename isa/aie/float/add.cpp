#include <bit>
#include <cstdlib>

#include "isa/aie/float/adder.hpp"

namespace tilesim::aie::op {
namespace {

using namespace numeric::binary32;

/// For finite operands of opposite signs: they nearly cancel, and `word` is not their exact sum.
bool misses_exact_difference(std::uint32_t a, std::uint32_t b, std::uint32_t word) {
  if (magnitude(a) < magnitude(b)) std::swap(a, b);
  const int gap = exponent(a) - exponent(b);
  if (magnitude(b) == 0 || gap > fraction_bits + 1) return false;
  const std::uint64_t exact = std::abs((std::int64_t{significand(a)} << gap) + significand(b));
  if (exact == 0 || exact >> std::countr_zero(exact) >= 2 * smallest_normal) return false;
  const int cancelled = (a & fraction_mask) == 0 ? cancelled_by_a_limb : cancelled_by_chance;
  const std::uint64_t larger = std::uint64_t(significand(magnitude(a))) << gap;
  return magnitude(word) == 0 || (std::countr_zero(exact) < gap && exact <= larger >> cancelled);
}

/// A quick test, true of every lane that has something to raise.
TILESIM_IN_LOOP inline bool is_suspect(std::uint32_t a, std::uint32_t b, std::uint32_t word) {
  const std::uint32_t smaller = std::min(magnitude(a), magnitude(b));
  const int gap = std::abs(exponent(a) - exponent(b));
  const bool snapped = (significand(smaller) & ((1 << std::min(gap, 24)) - 1)) != 0;
  const bool underflowed = magnitude(word) == 0 && magnitude(a) != magnitude(b);
  return (is_negative(a ^ b) && snapped && gap == 1) || underflowed ||
         (a == sign_bit && b == sign_bit);
}

}  // namespace

void add_f_conf(Context& context, Register& result, In a, In b, Controls controls) {
  const unsigned lanes = lane_count(result, 4);
  const Accumulators operands(controls, a, b);
  const Words words = sum_lanes<numeric::sum_on_shared_grid<2>>(
      context, lanes, [&](std::size_t lane) TILESIM_IN_LOOP { return operands.after(lane); });
  result.set(0, words);
  if (controls & float_control::quiet) return;

  Words suspect;
  const bool any = for_lanes(lanes, [&](std::size_t lane) TILESIM_IN_LOOP {
    return suspect[lane] = is_suspect(operands.word(0, lane), operands.word(1, lane), words[lane]);
  });
  if (!any) return;
  bool has_lost_bits = false;
  for (unsigned lane = 0; lane < lanes; ++lane) {
    if (!suspect[lane] || !context.live_lanes[lane]) continue;
    const std::uint32_t x = operands.word(0, lane), y = operands.word(1, lane), word = words[lane];
    has_lost_bits = has_lost_bits ||
                    (is_negative(x ^ y) && is_finite(word) && misses_exact_difference(x, y, word));
    if (context.architecture == Architecture::aie2p &&
        (word == sign_bit || (x == sign_bit && y == sign_bit)))
      context.raise(zero_sign);
  }
  if (has_lost_bits) context.raise(lost_bits);
}

void add_f(Context& context, Register& result, In a, In b) { add_f_conf(context, result, a, b, 0); }

void sub_f(Context& context, Register& result, In a, In b) {
  add_f_conf(context, result, a, b, float_control::negate_second);
}

void add_f_quiet(Context& context, Register& result, In a, In b) {
  add_f_conf(context, result, a, b, float_control::quiet);
}

void sub_f_quiet(Context& context, Register& result, In a, In b) {
  add_f_conf(context, result, a, b, float_control::negate_second | float_control::quiet);
}

void neg_f(Context& context, Register& result, In a) {
  add_f_conf(context, result, a, a, float_control::zero_first | float_control::negate_second);
}

}  // namespace tilesim::aie::op
