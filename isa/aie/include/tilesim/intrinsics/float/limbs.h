// Neither machine multiplies floats. Peano cuts each into three bfloat16 limbs and sums their
// products, smallest first. The order is Peano's, since it decides the bits.
#pragma once

#include "accumulate.h"

namespace tilesim::floating {

/// Each level leaves out so many of the smallest products.
enum Accuracy : unsigned { safe = 0, fast = 3, low = 6 };

/// 21 stands for limb 2 of x by limb 1 of y.
inline constexpr unsigned limb_order[] = {22, 21, 12, 2, 11, 20, 10, 1, 0};
inline constexpr unsigned last_product = 8;

template <class V>
struct Limbs {
  V limb[3];
};

/// The top limb of what is left, as a multiplier's operand.
template <class Acc>
TILESIM_INLINE auto top_limb(Acc rest) {
  if constexpr (lanes_of<Acc> == 64)
    return joined(top_limb(half<0>(rest)), top_limb(half<1>(rest)));
  else if constexpr (is_aie2)
    return joined(op::to_bf16_limb<v16bfloat16>(rest), v16bfloat16{});
  else
    return op::to_bf16_limb<Vector<bfloat16, sizeof(Acc) / 2>>(rest);
}

template <class V>
TILESIM_INLINE V ones() {
  return (V)(Vector<uint16, sizeof(V)>{} + 0x3F80);
}

template <class Acc, class V>
TILESIM_INLINE Acc without(Acc rest, V limb, V weights = ones<V>()) {
  return Elementwise<lanes_of<Acc>>::run(limb, weights, negate_product | quiet, rest);
}

/// A limb that no product uses is optimised away.
template <class Floats>
TILESIM_INLINE auto split(Floats x) {
  const auto whole = (Vector<AccFloatLane, sizeof(x)>)x;
  auto top = top_limb(whole);
  const auto rest = without(whole, top);
  const auto middle = top_limb(rest);
  return Limbs<decltype(top)>{{top, middle, top_limb(without(rest, middle))}};
}

/// Two split operands, and the ways to sum their products. `sign` is 0 or negate_product.
template <class Multiplier, class V>
struct LimbProducts {
  using Acc = typename Multiplier::Acc;

  Limbs<V> x, y;
  unsigned sign = 0;

  template <unsigned index, class... Accs>
  [[nodiscard]] TILESIM_INLINE Acc step(unsigned control, Accs... accs) const {
    constexpr unsigned pair = limb_order[index];
    return Multiplier::run(x.limb[pair / 10], y.limb[pair % 10], sign | control | quiet, accs...);
  }

  /// One mul, then macs.
  template <unsigned first, unsigned last = last_product>
  [[nodiscard]] TILESIM_INLINE Acc chained() const {
    if constexpr (first == last)
      return step<last>(0);
    else
      return step<last>(0, chained<first, last - 1>());
  }

  /// The same, with the caller's accumulator brought in by the last step.
  template <unsigned first>
  [[nodiscard]] TILESIM_INLINE Acc chained_onto(Acc acc, unsigned control = 0) const {
    return step<last_product>(control, acc, chained<first, last_product - 1>());
  }

  /// Separate muls, joined by adds.
  template <unsigned last = last_product>
  [[nodiscard]] TILESIM_INLINE Acc added() const {
    if constexpr (last == 0)
      return step<0>(0);
    else
      return op::add_f_quiet<Acc>(added<last - 1>(), step<last>(0));
  }
};

template <class Acc>
TILESIM_INLINE Acc add_quietly(Acc a, Acc b, unsigned control = 0) {
  return op::add_f_conf<Acc>(a, b, control | quiet);
}

}  // namespace tilesim::floating
