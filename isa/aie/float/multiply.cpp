#include <utility>

#include "isa/aie/float/adder.hpp"

namespace tilesim::aie::op {
namespace {

/// Lane i sums the products of lane i of each of the operands' `depth` equal parts.
template <unsigned depth, std::size_t count>
void multiply(Context& context, Register& result, unsigned lanes, const Halves& a, const Halves& b,
              Controls controls, const Accumulators<count>& accumulators) {
  using namespace numeric;
  const std::uint32_t flip = sign_flip(controls, float_control::negate_product);
  const auto product = [&](std::size_t at) TILESIM_IN_LOOP {
    return term_of(widen_bfloat16(a[at]) ^ flip) * term_of(widen_bfloat16(b[at]));
  };
  const auto terms_of = [&](std::size_t lane) TILESIM_IN_LOOP {
    return [&]<std::size_t... k>(std::index_sequence<k...>) TILESIM_IN_LOOP {
      return accumulators.after(lane, product(k * lanes + lane)...);
    }(std::make_index_sequence<depth>{});
  };
  // Only AIE2P has a single product to a lane.
  constexpr auto rule =
      depth == 1 ? sum_with_guard_bits<depth + count> : sum_on_shared_grid<depth + count>;
  result.set(0, sum_products<rule>(context, lanes, controls, terms_of));
  if constexpr (depth == 1 && count == 2)
    for (unsigned lane = 0; lane < lanes; ++lane)
      check_two_accumulators(context, lane, terms_of(lane));
}

template <class... Registers>
void elementwise(Context& context, Register& result, In a, In b, Controls controls,
                 const Registers&... from) {
  const unsigned lanes = lane_count(result, 4);
  const Accumulators accumulators(controls, from...);
  const auto left = a.get<Halves>(0), right = b.get<Halves>(0);
  if (context.architecture == Architecture::aie2)
    multiply<2>(context, result, lanes, left, right, controls, accumulators);
  else
    multiply<1>(context, result, lanes, left, right, controls, accumulators);
}

template <class... Registers>
void matrix(Context& context, Register& result, In a, In b, Controls controls,
            const Registers&... from) {
  constexpr unsigned side = 4, depth = 8, lanes = side * side;
  Halves left, right;
  for (unsigned k = 0; k < depth; ++k) {
    for (unsigned lane = 0; lane < lanes; ++lane) {
      left[k * lanes + lane] = a.get<std::uint16_t>(lane / side * depth + k);
      right[k * lanes + lane] = b.get<std::uint16_t>(k * side + lane % side);
    }
  }
  multiply<depth>(context, result, lanes, left, right, controls, Accumulators(controls, from...));
}

}  // namespace

void mul_bf16(Context& context, Register& result, In a, In b, Controls controls) {
  elementwise(context, result, a, b, controls);
}

void mac_bf16(Context& context, Register& result, In a, In b, In first, Controls controls) {
  elementwise(context, result, a, b, controls, first);
}

void addmac_bf16(Context& context, Register& result, In a, In b, In first, In second,
                 Controls controls) {
  elementwise(context, result, a, b, controls, first, second);
}

void matrix_mul_bf16(Context& context, Register& result, In a, In b, Controls controls) {
  matrix(context, result, a, b, controls);
}

void matrix_mac_bf16(Context& context, Register& result, In a, In b, In first, Controls controls) {
  matrix(context, result, a, b, controls, first);
}

void matrix_addmac_bf16(Context& context, Register& result, In a, In b, In first, In second,
                        Controls controls) {
  matrix(context, result, a, b, controls, first, second);
}

void assume_complex_order(Context& context, Register&) {
  static constexpr Notice own_order{
      Notice::Kind::assumed_semantics,
      "the order of this complex float sum is tilesim's own, so a device's last bits may differ"};
  context.raise(own_order);
}

}  // namespace tilesim::aie::op
