// AIE2P's float multiplies. Safe, the default, joins separate muls by adds; the others chain macs.
#pragma once

#include "limbs.h"

namespace tilesim::floating {

template <unsigned lanes, Accuracy level>
struct FloatElementwise {
  using Acc = typename Elementwise<lanes>::Acc;
  using Floats = Vector<float, sizeof(Acc)>;
  using Products = LimbProducts<Elementwise<lanes>, Vector<bfloat16, 2 * lanes>>;

  static TILESIM_INLINE Products products(Floats x, Floats y, bool sub_mul) {
    return {split(x), split(y), controls(false, sub_mul, false, false)};
  }

  static TILESIM_INLINE Acc mul(Floats x, Floats y, bool sub_mul) {
    if constexpr (level == safe)
      return marker::emulated_f32(products(x, y, sub_mul).added());
    else
      return marker::emulated_f32(products(x, y, sub_mul).template chained<level>());
  }

  template <bool subtract>
  static TILESIM_INLINE Acc mac(Floats x, Floats y, Acc acc, bool zero_acc, bool sub_mul,
                                bool sub_acc) {
    if constexpr (level == safe) {
      return add_quietly(acc, mul(x, y, sub_mul), controls(zero_acc, false, sub_acc, subtract));
    } else {
      // Peano's fast mac keeps all nine products at this one width.
      constexpr unsigned first = level == fast && lanes == 32 ? safe : level;
      return marker::emulated_f32(
          products(x, y, sub_mul != subtract)
              .template chained_onto<first>(acc, controls(zero_acc, false, sub_acc, false)));
    }
  }
};

/// The last step of addmac and addmsc. Peano's addmsc subtracts its second accumulator and its
/// addmac adds it, whatever sub_acc2 says.
template <bool subtracts, class Acc>
TILESIM_INLINE Acc with_second(Acc sum, Acc second, bool sub_acc2) {
  const Acc total =
      subtracts ? op::sub_f_quiet<Acc>(sum, second) : op::add_f_quiet<Acc>(sum, second);
  const auto harm = [](Acc device, Acc a, Acc b, unsigned meant) {
    return device != add_quietly(a, b, meant);
  };
  const Acc checked = judged(quirk::second_accumulator, harm, total, sum, second,
                             controls(false, false, false, sub_acc2));
  return __builtin_constant_p(sub_acc2) && sub_acc2 == subtracts ? total : checked;
}

}  // namespace tilesim::floating

// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off
#define TILESIM_F32_MAC(name, n, level, subtract)                                                  \
  TILESIM_INLINE v##n##accfloat name(v##n##float x, v##n##float y, v##n##accfloat acc,             \
                                     int zero_acc, int sub_mul, int sub_acc) {                     \
    using Unit = tilesim::floating::FloatElementwise<n, tilesim::floating::level>;                 \
    return tilesim::quirk::with_flags(Unit::mac<subtract>(x, y, acc, zero_acc, sub_mul, sub_acc),  \
                                      zero_acc, sub_mul, sub_acc);                                 \
  }
#define TILESIM_F32_LEVEL(n, suffix, level, ...)                                                   \
  TILESIM_INLINE v##n##accfloat mul_elem_##n##suffix(v##n##float x, v##n##float y,                 \
                                                     int sub_mul __VA_ARGS__) {                    \
    using Unit = tilesim::floating::FloatElementwise<n, tilesim::floating::level>;                 \
    return tilesim::quirk::with_flags(Unit::mul(x, y, sub_mul), sub_mul);                          \
  }                                                                                                \
  TILESIM_F32_MAC(mac_elem_##n##suffix, n, level, false)                                           \
  TILESIM_F32_MAC(msc_elem_##n##suffix, n, level, true)

#define TILESIM_F32_SUMS(mac, V, Acc, subtracts)                                                   \
  TILESIM_INLINE Acc mac(V x, V y, Acc acc) { return mac##_conf(x, y, acc, 0, 0, 0); }             \
  TILESIM_INLINE Acc add##mac##_conf(V x, V y, Acc acc1, Acc acc2, int zero_acc, int sub_mul,      \
                                     int sub_acc1, int sub_acc2) {                                 \
    return tilesim::floating::with_second<subtracts>(                                              \
        mac##_conf(x, y, acc1, zero_acc, sub_mul, sub_acc1), acc2, sub_acc2);                      \
  }                                                                                                \
  TILESIM_INLINE Acc add##mac(V x, V y, Acc acc1, Acc acc2) {                                      \
    return add##mac##_conf(x, y, acc1, acc2, 0, 0, 0, 0);                                          \
  }
#define TILESIM_F32_FAMILY(n)                                                                      \
  TILESIM_F32_LEVEL(n, _accuracy_safe, safe, = 0)                                                  \
  TILESIM_F32_LEVEL(n, _accuracy_fast, fast, = 0)                                                  \
  TILESIM_F32_LEVEL(n, _accuracy_low, low, = 0)                                                    \
  TILESIM_F32_LEVEL(n, _conf, safe)                                                                \
  TILESIM_INLINE v##n##accfloat mul_elem_##n(v##n##float x, v##n##float y) {                       \
    return mul_elem_##n##_conf(x, y, 0);                                                           \
  }                                                                                                \
  TILESIM_INLINE v##n##accfloat negmul_elem_##n(v##n##float x, v##n##float y) {                    \
    return neg(mul_elem_##n(x, y));                                                                \
  }                                                                                                \
  TILESIM_F32_SUMS(mac_elem_##n, v##n##float, v##n##accfloat, false)                               \
  TILESIM_F32_SUMS(msc_elem_##n, v##n##float, v##n##accfloat, true)
// NOLINTEND(bugprone-macro-parentheses)

TILESIM_F32_FAMILY(16)
TILESIM_F32_FAMILY(32)
TILESIM_F32_FAMILY(64)
// clang-format on

#undef TILESIM_F32_MAC
#undef TILESIM_F32_LEVEL
#undef TILESIM_F32_SUMS
#undef TILESIM_F32_FAMILY
