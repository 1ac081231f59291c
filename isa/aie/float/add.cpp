#include <bit>
#include <cstdlib>

#include "isa/aie/float/adder.hpp"

namespace tilesim::aie::floating {
namespace {

using namespace numeric::binary32;

constexpr Notice lost_bits{Notice::Kind::inexact_add,
                           "a difference that IEEE arithmetic gets exactly lost its low bits"};

/// For finite operands of opposite signs: IEEE's sum is exact, and `word` is not that sum.
bool misses_exact_difference(std::uint32_t a, std::uint32_t b, std::uint32_t word) {
  if (magnitude(a) < magnitude(b)) std::swap(a, b);
  const int gap = exponent(a) - exponent(b);
  if (magnitude(b) == 0 || gap > fraction_bits + 1) return false;
  const std::uint64_t exact = std::abs((significand(a) << gap) + significand(b));
  if (exact == 0 || exact >> std::countr_zero(exact) >= 2 * smallest_normal) return false;
  return magnitude(word) == 0 || std::countr_zero(exact) < gap;
}

}  // namespace

void add_conf(Context& context, Register& result, In a, In b, Controls controls) {
  const bool is_quiet = controls & float_control::quiet;
  const bool is_aie2p = context.architecture == Architecture::aie2p;
  for (unsigned lane = 0, lanes = result.size / 4; lane < lanes; ++lane) {
    const std::uint32_t x = first_accumulator(a, lane, controls);
    const std::uint32_t y = second_accumulator(b, lane, controls);
    const std::uint32_t word = sum_lane<numeric::sum_on_shared_grid<2>>(
        context, lane, std::array{numeric::term_of(x), numeric::term_of(y)});
    result.set(lane, word);

    if (is_quiet) continue;
    if (is_negative(x ^ y) && is_finite(word) && misses_exact_difference(x, y, word))
      context.raise(lost_bits, lane);
    if (is_aie2p && (word == sign_bit || (x == sign_bit && y == sign_bit))) [[unlikely]]
      context.raise(zero_sign, lane);
  }
}

void add(Context& context, Register& result, In a, In b) { add_conf(context, result, a, b, 0); }

void sub(Context& context, Register& result, In a, In b) {
  add_conf(context, result, a, b, float_control::negate_second);
}

void add_quiet(Context& context, Register& result, In a, In b) {
  add_conf(context, result, a, b, float_control::quiet);
}

void sub_quiet(Context& context, Register& result, In a, In b) {
  add_conf(context, result, a, b, float_control::negate_second | float_control::quiet);
}

void neg(Context& context, Register& result, In a) {
  add_conf(context, result, a, a, float_control::zero_first | float_control::negate_second);
}

}  // namespace tilesim::aie::floating
