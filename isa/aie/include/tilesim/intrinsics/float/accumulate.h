// Float accumulator adds, and multiplies of bfloat16 into them.
#pragma once

#include "../../float_controls.h"
#include "../integer.h"

namespace tilesim::floating {

using namespace float_control;

template <int index, class V>
TILESIM_INLINE auto half(V whole) {
  return part_of<Resized<V, sizeof(V) / 2>>(whole, index);
}

TILESIM_INLINE unsigned controls(bool zero_acc, bool sub_mul, bool sub_acc1, bool sub_acc2) {
  return zero_acc * zero_first | sub_mul * negate_product | sub_acc1 * negate_first |
         sub_acc2 * negate_second;
}

// A multiplier's `run` issues one instruction, on none, one or two accumulators.

template <unsigned lanes>
struct Elementwise {
  using Acc = Vector<AccFloatLane, 4 * lanes>;

  static TILESIM_INLINE Acc without_upper_half(Acc product) {
    using Half = Vector<AccFloatLane, 2 * lanes>;
    return judged(quirk::short_factor, [](Acc) { return joined(Half{}, ~Half{}); }, product);
  }

  template <class V, class... Accs>
  static TILESIM_INLINE Acc run(V a, V b, unsigned control, Accs... accs) {
    if constexpr (is_aie2p && lanes_of<V> > lanes)
      return run(half<0>(a), half<0>(b), control, accs...);
    else if constexpr (lanes_of<V> < lanes)
      return without_upper_half(run(joined(a, V{}), joined(b, V{}), control, accs...));
    else if constexpr (sizeof...(accs) == 0)
      return op::mul_bf16<Acc>(a, b, control);
    else if constexpr (sizeof...(accs) == 1)
      return op::mac_bf16<Acc>(a, b, accs..., control);
    else
      return op::addmac_bf16<Acc>(a, b, accs..., control);
  }
};

struct Matrix {
  using Acc = v16accfloat;

  template <class... Accs>
  static TILESIM_INLINE Acc run(v32bfloat16 a, v32bfloat16 b, unsigned control, Accs... accs) {
    if constexpr (sizeof...(accs) == 0)
      return op::matrix_mul_bf16<Acc>(a, b, control);
    else if constexpr (sizeof...(accs) == 1)
      return op::matrix_mac_bf16<Acc>(a, b, accs..., control);
    else
      return op::matrix_addmac_bf16<Acc>(a, b, accs..., control);
  }
};

}  // namespace tilesim::floating

// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off

// One sign of a family of multiplies. `bits` are its controls, and the parameters name a and b.
#define TILESIM_FLOAT_FORMS(mul, mac, Acc, Multiplier, bits, ...)                                  \
  TILESIM_INLINE Acc mul(__VA_ARGS__) { return Multiplier::run(a, b, bits); }                      \
  TILESIM_INLINE Acc mac(__VA_ARGS__, Acc acc) { return Multiplier::run(a, b, bits, acc); }        \
  TILESIM_INLINE Acc add##mac(__VA_ARGS__, Acc acc1, Acc acc2) {                                   \
    return Multiplier::run(a, b, bits, acc1, acc2);                                                \
  }                                                                                                \
  TILESIM_INLINE Acc mul##_conf(__VA_ARGS__, int sub_mul) {                                        \
    const unsigned word = (bits) ^ tilesim::floating::controls(0, sub_mul, 0, 0);                  \
    return tilesim::quirk::with_flags(Multiplier::run(a, b, word), sub_mul);                       \
  }                                                                                                \
  TILESIM_INLINE Acc mac##_conf(__VA_ARGS__, Acc acc, int zero_acc, int sub_mul, int sub_acc) {    \
    const unsigned word = (bits) ^ tilesim::floating::controls(zero_acc, sub_mul, sub_acc, 0);     \
    return tilesim::quirk::with_flags(Multiplier::run(a, b, word, acc), zero_acc, sub_mul,         \
                                      sub_acc);                                                    \
  }                                                                                                \
  TILESIM_INLINE Acc add##mac##_conf(__VA_ARGS__, Acc acc1, Acc acc2, int zero_acc, int sub_mul,   \
                                     int sub_acc1, int sub_acc2) {                                 \
    const unsigned word =                                                                          \
        (bits) ^ tilesim::floating::controls(zero_acc, sub_mul, sub_acc1, sub_acc2);               \
    return tilesim::quirk::with_flags(Multiplier::run(a, b, word, acc1, acc2), zero_acc, sub_mul,  \
                                      sub_acc1, sub_acc2);                                         \
  }

#define TILESIM_FLOAT_FAMILY(shape, Acc, Multiplier, bits, ...)                                    \
  TILESIM_FLOAT_FORMS(mul_##shape, mac_##shape, Acc, tilesim::floating::Multiplier, bits,          \
                      __VA_ARGS__)                                                                 \
  TILESIM_FLOAT_FORMS(negmul_##shape, msc_##shape, Acc, tilesim::floating::Multiplier,             \
                      (bits) | tilesim::float_control::negate_product, __VA_ARGS__)

#define TILESIM_FLOAT_ADDS(Acc)                                                                    \
  TILESIM_INLINE Acc add(Acc a, Acc b) { return tilesim::op::add_f<Acc>(a, b); }                   \
  TILESIM_INLINE Acc sub(Acc a, Acc b) { return tilesim::op::sub_f<Acc>(a, b); }                   \
  TILESIM_INLINE Acc neg(Acc a) { return tilesim::op::neg_f<Acc>(a); }                             \
  TILESIM_INLINE Acc add_conf(Acc a, Acc b, int zero_a, int sub_a, int sub_b) {                    \
    const unsigned word = tilesim::floating::controls(zero_a, 0, sub_a, sub_b);                    \
    return tilesim::quirk::with_flags(tilesim::op::add_f_conf<Acc>(a, b, word), zero_a, sub_a,     \
                                      sub_b);                                                      \
  }                                                                                                \
  TILESIM_INLINE Acc sub_conf(Acc a, Acc b, int zero_a, int sub_a, int sub_b) {                    \
    return add_conf(a, b, zero_a, sub_a, sub_b ^ 1);                                               \
  }                                                                                                \
  TILESIM_INLINE Acc neg_conf(Acc a, int zero_a, int sub_a) {                                      \
    return add_conf(a, Acc{}, zero_a, sub_a ^ 1, 0);                                               \
  }

// A bfloat16 carries its own sign, so the forms that take signs ignore them.
#define TILESIM_ELEMENTWISE(n, V)                                                                  \
  TILESIM_FLOAT_FAMILY(elem_##n, v##n##accfloat, Elementwise<n>, 0U, V a, V b)                     \
  TILESIM_FLOAT_FAMILY(elem_##n, v##n##accfloat, Elementwise<n>, 0U, V a, int, V b, int)

// NOLINTEND(bugprone-macro-parentheses)

TILESIM_FLOAT_ADDS(v16accfloat)
#if __AIE_ARCH__ == 20
TILESIM_FLOAT_FAMILY(elem_16_2, v16accfloat, Elementwise<16>, 0U, v32bfloat16 a, v32bfloat16 b)
TILESIM_FLOAT_FAMILY(4x8_8x4, v16accfloat, Matrix, 0U, v32bfloat16 a, v32bfloat16 b)
#else
TILESIM_FLOAT_ADDS(v32accfloat)
TILESIM_FLOAT_ADDS(v64accfloat)
TILESIM_ELEMENTWISE(16, v32bfloat16)
TILESIM_ELEMENTWISE(32, v32bfloat16)
TILESIM_ELEMENTWISE(64, v32bfloat16)
TILESIM_ELEMENTWISE(64, v64bfloat16)
#endif
// clang-format on

#if __AIE_ARCH__ == 20

TILESIM_INLINE v16accfloat clr16f() { return v16accfloat{}; }

/// Meant as -(a + b), but Peano issues the instruction for -(a - b).
TILESIM_INLINE v16accfloat negadd_conf(v16accfloat a, v16accfloat b, int zero_a, int sub_a,
                                       int sub_b) {
  using namespace tilesim;
  const auto harm = [](v16accfloat device, v16accfloat x, v16accfloat y, unsigned meant) {
    return device != op::add_f_conf<v16accfloat>(x, y, meant | floating::quiet);
  };
  return judged(quirk::float_negadd, harm, add_conf(a, b, zero_a, sub_a ^ 1, sub_b), a, b,
                floating::controls(zero_a, false, !sub_a, !sub_b));
}
TILESIM_INLINE v16accfloat negadd(v16accfloat a, v16accfloat b) {
  return negadd_conf(a, b, 0, 0, 0);
}

#else

// Peano gives these no body, so a kernel that reaches one is refused by name.
v16accfloat clr16f();
v32accfloat clr32f();
v64accfloat clr64f();

#endif

#undef TILESIM_FLOAT_ADDS
#undef TILESIM_ELEMENTWISE
