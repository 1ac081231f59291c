// The integer multiply intrinsics: FORM_MODE(a, [sign,] b, [sign,] accumulators...), and the same
// with _conf and trailing flags. A 32-bit operand may come as two vectors.
#pragma once

#include "multiplier.h"

namespace tilesim::multiplier {

/// What the front of a name says: how many accumulators there are, and which terms are negated.
struct Form {
  int accumulators;
  unsigned negated;
  bool has_flags;
};

// The flags of the _conf intrinsics, which are told apart by their number.
template <int accumulators>
struct Flags {
  static TILESIM_INLINE unsigned word() { return 0; }
  static TILESIM_INLINE unsigned word(int sub_mul) {
    return (sub_mul & 1) * control::negate_product;
  }
};
template <>
struct Flags<1> {
  static TILESIM_INLINE unsigned word() { return 0; }
  static TILESIM_INLINE unsigned word(int zero, int shift16, int sub_mul, int sub_acc) {
    return Flags<0>::word(sub_mul) | accumulator_bits(zero, shift16, sub_acc, 0);
  }
  static TILESIM_INLINE unsigned word(int zero, int sub_mul, int sub_acc) {
    return word(zero, 0, sub_mul, sub_acc);
  }
  static TILESIM_INLINE unsigned word(int sub_mul, int sub_acc) {
    return word(0, 0, sub_mul, sub_acc);
  }
};
template <>
struct Flags<2> {
  static TILESIM_INLINE unsigned word() { return 0; }
  static TILESIM_INLINE unsigned word(int zero, int shift16, int sub_mul, int sub_1, int sub_2) {
    return Flags<0>::word(sub_mul) | accumulator_bits(zero, shift16, sub_1, sub_2);
  }
  static TILESIM_INLINE unsigned word(int zero, int sub_mul, int sub_1, int sub_2) {
    return word(zero, 0, sub_mul, sub_1, sub_2);
  }
};

template <class T>
concept Flag = !AnyVector<T> && !__is_class(T);
template <class T>
concept Trailing = !Data<T>;
template <class T>
concept Argument = Flag<T> || Data<T> || VectorOf<T, Acc32Lane, Acc64Lane>;

/// One intrinsic. `call` sorts its arguments into two factors and what follows them.
template <MultiplyShape shape, Form form>
struct Intrinsic {
  template <int mode, Flag... Bits>
    requires(form.accumulators == 0)
  static TILESIM_INLINE auto finish(auto a, auto b, Bits... flags) {
    return multiply<mode>(a, b, word(flags...));
  }
  template <int mode, Flag... Bits>
    requires(form.accumulators == 1)
  static TILESIM_INLINE auto finish(auto a, auto b, Result<mode> sum, Bits... flags) {
    return multiply<mode>(a, b, word(flags...), sum);
  }
  template <int mode, Flag... Bits>
    requires(form.accumulators == 2)
  static TILESIM_INLINE auto finish(auto a, auto b, Result<mode> first, Result<mode> second,
                                    Bits... flags) {
    return multiply<mode>(a, b, word(flags...), first, second);
  }

  static TILESIM_INLINE unsigned word(auto... flags) {
    static_assert(form.has_flags == (sizeof...(flags) > 0), "the _conf forms alone take flags");
    return form.negated ^ Flags<form.accumulators>::word(flags...);
  }

  template <Data A, Data B, Trailing... Rest>
  static TILESIM_INLINE auto call(A a, int a_signed, B b, int b_signed, Rest... rest) {
    constexpr int mode = find_mode(shape, Factor<A>::bits, Factor<B>::bits);
    static_assert(mode >= 0, "this target has no such multiply for these element types");
    if constexpr (mode >= 0) {
      return finish<mode>(Factor<A>{a, a_signed}, Factor<B>{b, b_signed}, rest...);
    }
  }
  template <Data A, Data B, Trailing... Rest>
  static TILESIM_INLINE auto call(A a, B b, Rest... rest) {
    return call(a, has_signed_lanes<A>, b, has_signed_lanes<B>, rest...);
  }

  template <VectorOf<int32, uint32> A, Data B, class... Rest>
  static TILESIM_INLINE auto call(A a0, A a1, int a_signed, B b, Rest... rest) {
    return call(joined(a0, a1), a_signed, b, rest...);
  }
  template <VectorOf<int32, uint32> A, Data B, class... Rest>
  static TILESIM_INLINE auto call(A a0, A a1, B b, Rest... rest) {
    return call(joined(a0, a1), b, rest...);
  }
  template <Data A, VectorOf<int32, uint32> B, Trailing... Rest>
  static TILESIM_INLINE auto call(A a, int a_signed, B b0, B b1, int b_signed, Rest... rest) {
    return call(a, a_signed, joined(b0, b1), b_signed, rest...);
  }
  template <Data A, VectorOf<int32, uint32> B, Trailing... Rest>
    requires(!__is_same(A, B))
  static TILESIM_INLINE auto call(A a, B b0, B b1, Rest... rest) {
    return call(a, joined(b0, b1), rest...);
  }
};

template <class First, class... Rest>
concept Arguments = Data<Native<First>> && (Argument<Native<Rest>> && ...);

}  // namespace tilesim::multiplier

#define TILESIM_INTRINSIC(name, shape, ...)                                                       \
  template <class First, class... Rest>                                                           \
    requires tilesim::multiplier::Arguments<First, Rest...>                                       \
  TILESIM_INLINE auto name(First first, Rest... rest) {                                           \
    using namespace tilesim;                                                                      \
    using namespace tilesim::control;                                                             \
    using Intrinsic = multiplier::Intrinsic<MultiplyShape::shape, multiplier::Form{__VA_ARGS__}>; \
    return Intrinsic::call(tilesim::native(first), tilesim::native(rest)...);                     \
  }
#define TILESIM_FORM(name, shape, accumulators, negated)       \
  TILESIM_INTRINSIC(name, shape, accumulators, negated, false) \
  TILESIM_INTRINSIC(name##_conf, shape, accumulators, negated, true)
#if __AIE_ARCH__ == 20
#define TILESIM_AIE2_FORM TILESIM_FORM
#else
#define TILESIM_AIE2_FORM(...)
#endif
#define TILESIM_MODE(name, shape)                                           \
  TILESIM_FORM(mul_##name, shape, 0, 0)                                     \
  TILESIM_FORM(negmul_##name, shape, 0, negate_product)                     \
  TILESIM_FORM(mac_##name, shape, 1, 0)                                     \
  TILESIM_FORM(msc_##name, shape, 1, negate_product)                        \
  TILESIM_FORM(addmac_##name, shape, 2, 0)                                  \
  TILESIM_FORM(addmsc_##name, shape, 2, negate_product)                     \
  TILESIM_AIE2_FORM(negmac_##name, shape, 1, negate_first | negate_product) \
  TILESIM_AIE2_FORM(negmsc_##name, shape, 1, negate_first)                  \
  TILESIM_AIE2_FORM(submac_##name, shape, 2, negate_second)                 \
  TILESIM_AIE2_FORM(submsc_##name, shape, 2, negate_second | negate_product)

TILESIM_MODE(4x8_8x8, matrix(4, 8, 8))
TILESIM_MODE(4x4_4x8, matrix(4, 4, 8))
TILESIM_MODE(4x2_2x8, matrix(4, 2, 8))
TILESIM_MODE(elem_32, elementwise(32))
TILESIM_MODE(elem_32_2, elementwise(32, 2))
TILESIM_MODE(conv_4x4_8ch, convolution(4, 4, 8))
#if __AIE_ARCH__ == 20
TILESIM_MODE(4x16_16x8, matrix(4, 16, 8))
TILESIM_MODE(4x4_4x4_2ch, matrix(4, 4, 4, 2))
TILESIM_MODE(2x8_8x8, matrix(2, 8, 8))
TILESIM_MODE(4x8_8x4, matrix(4, 8, 4))
TILESIM_MODE(2x4_4x8, matrix(2, 4, 8))
TILESIM_MODE(4x4_4x4, matrix(4, 4, 4))
TILESIM_MODE(4x2_2x4, matrix(4, 2, 4))
TILESIM_MODE(elem_16_2, elementwise(16, 2))
TILESIM_MODE(conv_32x8, convolution(32, 8))
TILESIM_MODE(conv_8x8_4ch, convolution(8, 8, 4))
TILESIM_MODE(conv_16x4, convolution(16, 4))
#else
TILESIM_MODE(4x16_16x16, matrix(4, 16, 16))
TILESIM_MODE(8x8_8x8, matrix(8, 8, 8))
TILESIM_MODE(8x4_4x8, matrix(8, 4, 8))
TILESIM_MODE(8x2_2x8, matrix(8, 2, 8))
TILESIM_MODE(elem_64, elementwise(64))
TILESIM_MODE(elem_64_2, elementwise(64, 2))
TILESIM_MODE(conv_64x8, convolution(64, 8))
TILESIM_MODE(conv_8x8_8ch, convolution(8, 8, 8))
TILESIM_MODE(conv_32x4, convolution(32, 4))
#endif
#undef TILESIM_MODE
#undef TILESIM_AIE2_FORM
#undef TILESIM_FORM
#undef TILESIM_INTRINSIC
