#include "isa/aie/float/adder.hpp"

namespace tilesim::aie::floating {
namespace {

Term factor(In from, unsigned lane, std::uint32_t flip = 0) {
  return numeric::term_of(numeric::widen_bfloat16(from.get<std::uint16_t>(lane)) ^ flip);
}

/// Lane i sums the products of lane i of each of the operands' `depth` equal parts.
template <unsigned depth, auto rule, std::size_t count>
void elementwise(Context& context, Register& result, In a, In b, Accumulators<count> accumulators,
                 Controls controls) {
  const std::uint32_t flip = sign_flip(controls, float_control::negate_product);
  for (unsigned lane = 0, lanes = result.size / 4; lane < lanes; ++lane) {
    std::array<Term, depth + count> terms;
    for (unsigned k = 0; k < depth; ++k)
      terms[k] = factor(a, k * lanes + lane, flip) * factor(b, k * lanes + lane);
    append_accumulators(terms, accumulators, lane, controls);
    if constexpr (depth == 1 && count == 2) check_two_accumulators(context, lane, terms);
    result.set(lane, sum_products<rule>(context, lane, terms, controls));
  }
}

template <std::size_t count>
void elementwise(Context& context, Register& result, In a, In b, Accumulators<count> accumulators,
                 Controls controls) {
  using namespace numeric;
  if (context.architecture == Architecture::aie2)
    elementwise<2, sum_on_shared_grid<2 + count>>(context, result, a, b, accumulators, controls);
  else
    elementwise<1, sum_with_guard_bits<1 + count>>(context, result, a, b, accumulators, controls);
}

template <std::size_t count>
void matrix(Context& context, Register& result, In a, In b, Accumulators<count> accumulators,
            Controls controls) {
  constexpr unsigned side = 4, depth = 8;
  std::array<Term, side * depth> left, right;
  for (unsigned i = 0; i < side * depth; ++i) {
    left[i] = factor(a, i, sign_flip(controls, float_control::negate_product));
    right[i] = factor(b, i);
  }
  for (unsigned lane = 0; lane < side * side; ++lane) {
    std::array<Term, depth + count> terms;
    for (unsigned k = 0; k < depth; ++k)
      terms[k] = left[lane / side * depth + k] * right[k * side + lane % side];
    append_accumulators(terms, accumulators, lane, controls);
    result.set(lane, sum_products<numeric::sum_on_shared_grid<depth + count>>(context, lane, terms,
                                                                              controls));
  }
}

}  // namespace

void mul(Context& context, Register& result, In a, In b, Controls controls) {
  elementwise(context, result, a, b, Accumulators<0>{}, controls);
}

void mac(Context& context, Register& result, In a, In b, In first, Controls controls) {
  elementwise(context, result, a, b, std::array{&first}, controls);
}

void addmac(Context& context, Register& result, In a, In b, In first, In second,
            Controls controls) {
  elementwise(context, result, a, b, std::array{&first, &second}, controls);
}

void matrix_mul(Context& context, Register& result, In a, In b, Controls controls) {
  matrix(context, result, a, b, Accumulators<0>{}, controls);
}

void matrix_mac(Context& context, Register& result, In a, In b, In first, Controls controls) {
  matrix(context, result, a, b, std::array{&first}, controls);
}

void matrix_addmac(Context& context, Register& result, In a, In b, In first, In second,
                   Controls controls) {
  matrix(context, result, a, b, std::array{&first, &second}, controls);
}

}  // namespace tilesim::aie::floating
