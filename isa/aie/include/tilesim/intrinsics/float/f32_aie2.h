// AIE2's float multiplies: at every accuracy a chain of macs over bfloat16 limbs.
#pragma once

#include "limbs.h"

namespace tilesim::floating {

#if defined(AIE2_FP32_EMULATION_ACCURACY_FAST)
inline constexpr Accuracy chosen = fast;
#elif defined(AIE2_FP32_EMULATION_ACCURACY_LOW)
inline constexpr Accuracy chosen = low;
#else
inline constexpr Accuracy chosen = safe;
#endif

/// A matrix is split by halves: weights of one and zero pick a half out of each limb.
TILESIM_INLINE Limbs<v32bfloat16> split(v32float x) {
  const auto limb_of = [](v16accfloat lower, v16accfloat upper) {
    return joined(op::to_bf16_limb<v16bfloat16>(lower), op::to_bf16_limb<v16bfloat16>(upper));
  };
  auto lower = (v16accfloat)half<0>(x), upper = (v16accfloat)half<1>(x);
  const auto take_out = [&](v32bfloat16 limb) {
    lower = without(lower, limb, joined(ones<v16bfloat16>(), v16bfloat16{}));
    upper = without(upper, limb, joined(v16bfloat16{}, ones<v16bfloat16>()));
    return limb_of(lower, upper);
  };
  const v32bfloat16 top = limb_of(lower, upper), middle = take_out(top);
  return {{top, middle, take_out(middle)}};
}

template <class Multiplier, class Floats>
TILESIM_INLINE LimbProducts<Multiplier, v32bfloat16> limb_products(Floats x, Floats y) {
#ifdef AIE2_FP32_EMULATION_SET_RND_MODE
  const ScopedRounding scope(rnd_floor);
#endif
  return {split(x), split(y)};
}

template <Accuracy level>
struct FloatElementwise {
  using Acc = v16accfloat;

  static TILESIM_INLINE Acc mul(v16float x, v16float y) {
    return limb_products<Elementwise<16>>(x, y).template chained<level>();
  }
  static TILESIM_INLINE Acc mac(v16float x, v16float y, Acc acc) {
    return limb_products<Elementwise<16>>(x, y).template chained_onto<level>(acc);
  }
  static TILESIM_INLINE Acc addmac(v16float x, v16float y, Acc acc1, Acc acc2) {
    return add_quietly(mac(x, y, acc1), acc2);
  }
};

template <Accuracy level>
struct FloatMatrix {
  using Acc = v16accfloat;

  static TILESIM_INLINE auto products(v32float x, v32float y) {
    return limb_products<Matrix>(x, y);
  }
  static TILESIM_INLINE Acc mul(v32float x, v32float y) {
    return products(x, y).template chained<level>();
  }
  static TILESIM_INLINE Acc mac(v32float x, v32float y, Acc acc) {
    auto limbs = products(x, y);
    const Acc meant = limbs.template chained_onto<level>(acc);
    if constexpr (level != low) return meant;
    // Peano's header has these limbs in y's place.
    limbs.y = {{limbs.x.limb[2], limbs.y.limb[0]}};
    const auto harm = [](Acc device, Acc right) { return device != right; };
    return judged(quirk::wrong_limbs, harm, limbs.template chained_onto<level>(acc), meant);
  }
  static TILESIM_INLINE Acc addmac(v32float x, v32float y, Acc acc1, Acc acc2) {
    return add_quietly(add_quietly(acc1, acc2), mul(x, y));
  }
};

TILESIM_INLINE v16accfloat negated_if(bool negate, v16accfloat a) {
  return negate ? add_quietly(a, a, zero_first | negate_second) : a;
}

TILESIM_INLINE v16accfloat plus_afterwards(v16accfloat product, v16accfloat acc, bool zero_acc,
                                           bool sub_acc) {
  return zero_acc ? product : add_quietly(product, acc, sub_acc ? negate_second : 0);
}

}  // namespace tilesim::floating

// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off
#define TILESIM_F32_FORM(name, parameters, result)                                                 \
  TILESIM_INLINE v16accfloat name parameters {                                                     \
    using namespace tilesim::floating;                                                             \
    return tilesim::marker::emulated_f32(result);                                                  \
  }
#define TILESIM_F32_FAMILY(shape, V, Unit)                                                         \
  TILESIM_F32_FORM(mul_##shape, (V x, V y), Unit::mul(x, y))                                       \
  TILESIM_F32_FORM(negmul_##shape, (V x, V y), negated_if(true, Unit::mul(x, y)))                  \
  TILESIM_F32_FORM(mac_##shape, (V x, V y, v16accfloat acc), Unit::mac(x, y, acc))                 \
  TILESIM_F32_FORM(msc_##shape, (V x, V y, v16accfloat acc),                                       \
                   add_quietly(acc, Unit::mul(x, y), negate_second))                               \
  TILESIM_F32_FORM(addmac_##shape, (V x, V y, v16accfloat acc1, v16accfloat acc2),                 \
                   Unit::addmac(x, y, acc1, acc2))                                                 \
  TILESIM_F32_FORM(addmsc_##shape, (V x, V y, v16accfloat acc1, v16accfloat acc2),                 \
                   add_quietly(add_quietly(acc1, acc2), Unit::mul(x, y), negate_second))
#define TILESIM_F32_LEVEL(suffix, level)                                                           \
  TILESIM_F32_FAMILY(elem_16##suffix, v16float, FloatElementwise<level>)                           \
  TILESIM_F32_FAMILY(4x8_8x4##suffix, v32float, FloatMatrix<level>)
// NOLINTEND(bugprone-macro-parentheses)

TILESIM_F32_LEVEL(, chosen)
TILESIM_F32_LEVEL(_accuracy_safe, safe)
TILESIM_F32_LEVEL(_accuracy_fast, fast)
TILESIM_F32_LEVEL(_accuracy_low, low)
// clang-format on

#undef TILESIM_F32_FORM
#undef TILESIM_F32_FAMILY
#undef TILESIM_F32_LEVEL

// The _conf forms ignore the accuracy macros, and add their accumulator afterwards.

TILESIM_INLINE v16accfloat mul_elem_16_conf(v16float x, v16float y, int sub_mul) {
  return tilesim::floating::negated_if(sub_mul, mul_elem_16_accuracy_safe(x, y));
}
TILESIM_INLINE v16accfloat mac_elem_16_conf(v16float x, v16float y, v16accfloat acc, int zero_acc,
                                            int sub_mul, int sub_acc) {
  return tilesim::floating::plus_afterwards(mul_elem_16_conf(x, y, sub_mul), acc, zero_acc,
                                            sub_acc);
}
TILESIM_INLINE v16accfloat msc_elem_16_conf(v16float x, v16float y, v16accfloat acc, int zero_acc,
                                            int sub_mul, int sub_acc) {
  using namespace tilesim::floating;
  if (zero_acc) return mul_elem_16_conf(x, y, !sub_mul);
  const v16accfloat product = mul_elem_16_conf(x, y, sub_mul);
  return negated_if(sub_acc, add_quietly(acc, product, sub_acc ? 0 : negate_second));
}

/// AMD's aie_api calls this, though Peano has no _conf form for a matrix of floats.
TILESIM_INLINE v16accfloat mac_4x8_8x4_conf(v32float x, v32float y, v16accfloat acc, int zero_acc,
                                            int sub_mul, int sub_acc) {
  using namespace tilesim::floating;
  return plus_afterwards(negated_if(sub_mul, mul_4x8_8x4_accuracy_safe(x, y)), acc, zero_acc,
                         sub_acc);
}
