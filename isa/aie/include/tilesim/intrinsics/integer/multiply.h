// The integer multiply intrinsics: FORM_MODE(a, [sign,] b, [sign,] accumulators...), and the same
// with _conf and trailing flags. A 32-bit operand may come as two vectors.
#pragma once

#include "multiplier.h"
#include "wide_factors.h"

namespace tilesim::multiplier {

/// What the front of a name says: how many accumulators there are, and which terms are negated.
struct Form {
  int accumulators;
  unsigned negated;
  bool has_flags;

  /// As negmac and submac do. Their _conf forms have no shift16.
  [[nodiscard]] constexpr bool negates_a_sum() const {
    return negated & (control::negate_first | control::negate_second);
  }
  [[nodiscard]] constexpr unsigned flag_count() const {
    if (!has_flags) return 0;
    return accumulators == 0 ? 1 : 3 + accumulators - negates_a_sum();
  }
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

// Functions that can refuse a call return `auto`, so that the error leads back to the user's line.

/// The control word of an intrinsic that is one instruction.
template <Form form>
TILESIM_INLINE auto word_of(Flag auto... flags) {
  static_assert(sizeof...(flags) == form.flag_count(),
                "Peano's _conf forms alone take flags: (sub_mul) with no accumulator, (zero_acc, "
                "shift16, sub_mul, sub_acc) with one, and sub_acc2 too with two. negmac, negmsc, "
                "submac and submsc have no shift16");
  return form.negated ^ Flags<form.accumulators>::word(flags...);
}

/// The same, where a 32-bit factor is split. AMD's aie_api gives AIE2's elem_32 a shift16 too.
template <Form form, MultiplyShape shape>
TILESIM_INLINE auto split_word_of(Flag auto... flags) {
  constexpr unsigned count = sizeof...(flags);
  static_assert(form.accumulators < 2 && !form.negates_a_sum(),
                "with a 32-bit factor in this mode, Peano has only mul, negmul, mac and msc");
  static_assert(form.has_flags && form.accumulators == 1
                    ? count == 2 || count == 3 ||
                          (count == 4 && is_aie2 && shape == MultiplyShape::elementwise(32))
                    : count == form.flag_count(),
                "with a 32-bit factor in this mode, Peano's mul_conf takes (sub_mul), and its "
                "mac_conf (sub_mul, sub_acc) or (zero_acc, sub_mul, sub_acc)");
  constexpr unsigned slip = count == 3 && form.negated != 0 ? control::wide_msc : 0;
  return slip | (form.negated ^ Flags<form.accumulators>::word(flags...));
}

constexpr bool multiplies_one_register(MultiplyMode mode) {
  return mode.shape.rows == 1 && mode.shape.a_count() * mode.a_bits == 512;
}

template <class T>
concept Trailing = !Data<T>;
template <class T>
concept Argument = Flag<T> || Data<T> || VectorOf<T, Acc32Lane, Acc64Lane>;

/// One intrinsic. `call` sorts its arguments into two factors and what follows them.
template <MultiplyShape shape, Form form>
struct Intrinsic {
  template <int mode, bool has_signs, Flag... Bits>
    requires(form.accumulators == 0)
  static TILESIM_INLINE auto finish(auto a, auto b, Bits... flags) {
    return onto<mode, has_signs>(a, b, flags...)();
  }
  template <int mode, bool has_signs, Flag... Bits>
    requires(form.accumulators == 1)
  static TILESIM_INLINE auto finish(auto a, auto b, Result<mode> sum, Bits... flags) {
    return onto<mode, has_signs>(a, b, flags...)(sum);
  }
  template <int mode, bool has_signs, Flag... Bits>
    requires(form.accumulators == 2)
  static TILESIM_INLINE auto finish(auto a, auto b, Result<mode> first, Result<mode> second,
                                    Bits... flags) {
    return onto<mode, has_signs>(a, b, flags...)(first, second);
  }

  /// Returns the multiply as a function of its accumulators.
  template <int mode, bool has_signs, class A, class B>
  static TILESIM_INLINE auto onto(Factor<A> a, Factor<B> b, auto... flags) {
    return [=](auto... sums) __attribute__((always_inline)) {
      constexpr MultiplyMode row = multiply_modes[mode];
      Result<mode> result;
      if constexpr (Factor<A>::bits != row.a_bits || Factor<B>::bits != row.b_bits) {
        result = multiply<mode>(a, b, split_word_of<form, shape>(flags...), sums...);
      } else if constexpr (is_aie2p && row.b_bits == 4 && form.has_flags) {
        static_assert(form.accumulators > 0 || !has_signs,
                      "Peano's mul_4x16_16x16_conf takes no signs; negmul_4x16_16x16 does");
        constexpr bool is_mac = form.accumulators == 1 && form.negated == 0;
        constexpr int half = form.accumulators == 0 || (is_mac && has_signs) ? 0 : 1;
        const int given[] = {static_cast<int>(flags)...};
        result = negating_one_half<mode>(a, b, half, given[form.accumulators == 0 ? 0 : 2],
                                         word_of<form>(flags...), sums...);
      } else {
        static_assert(!multiplies_one_register(row) || (sizeof(A) == 64 && sizeof(B) == 64),
                      "Peano has this elementwise multiply only for 512-bit vectors");
        result = multiply<mode>(a, b, word_of<form>(flags...), sums...);
      }
      if constexpr (shape == MultiplyShape::matrix(4, 4, 4, 4))
        result = judged(quirk::four_channels, [](Result<mode>) { return true; }, result);
      return quirk::with_flags(result, a.is_signed, b.is_signed, flags...);
    };
  }

  template <bool has_signs, class A, class B>
  static TILESIM_INLINE auto in_mode(Factor<A> a, Factor<B> b, auto... rest) {
    constexpr int mode = find_mode(shape, Factor<A>::bits, Factor<B>::bits);
    static_assert(mode >= 0, "this target has no such multiply for these element types");
    if constexpr (mode >= 0) return finish<mode, has_signs>(a, b, rest...);
  }

  template <Data A, Data B, Trailing... Rest>
  static TILESIM_INLINE auto call(A a, int a_signed, B b, int b_signed, Rest... rest) {
    return in_mode<true>(Factor<A>{a, a_signed}, Factor<B>{b, b_signed}, rest...);
  }
  template <Data A, Data B, Trailing... Rest>
  static TILESIM_INLINE auto call(A a, B b, Rest... rest) {
    return in_mode<false>(Factor<A>{a}, Factor<B>{b}, rest...);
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

/// AMD's aie_api supplies some 32-bit overloads that Peano lacks, for its own vector classes. Ours
/// must not take those calls, even to refuse them.
template <class Overloads, class First, class... Rest>
concept Arguments =
    Data<Native<First>> && (Argument<Native<Rest>> && ...) &&
    (!__is_class(First) || wide_factors_among<Native<First>, Native<Rest>...>(Overloads::text));

}  // namespace tilesim::multiplier

/// The word that Peano's own intrinsics hand to its builtins. Ours use `tilesim::control`.
#if __AIE_ARCH__ == 20
#define TILESIM_COMPUTE_CONTROL aiev2_compute_control
#else
#define TILESIM_COMPUTE_CONTROL aie2p_compute_control
#endif
inline int TILESIM_COMPUTE_CONTROL(int sign_a, int sign_b, int a_mode, int b_mode, int variant,
                                   int zero_acc, int shift16, int sub_mul, int sub_acc1,
                                   int sub_acc2, int sub_mask) {
  return zero_acc | a_mode << 1 | b_mode << 3 | variant << 5 | sign_b << 8 | sign_a << 9 |
         shift16 << 10 | sub_mul << 11 | sub_acc1 << 12 | sub_acc2 << 13 | sub_mask << 16;
}
#undef TILESIM_COMPUTE_CONTROL

// Each list calls X(name, accumulators, negated, has flags, the rest) for the forms of a mode.
#define TILESIM_FORM(X, name, accumulators, negated, ...) \
  X(name, accumulators, negated, false, __VA_ARGS__)      \
  X(name##_conf, accumulators, negated, true, __VA_ARGS__)
#define TILESIM_ADDING_FORMS(X, name, ...)          \
  TILESIM_FORM(X, addmac_##name, 2, 0, __VA_ARGS__) \
  TILESIM_FORM(X, addmsc_##name, 2, negate_product, __VA_ARGS__)
#define TILESIM_BASIC_FORMS(X, name, ...)                        \
  TILESIM_FORM(X, mul_##name, 0, 0, __VA_ARGS__)                 \
  TILESIM_FORM(X, negmul_##name, 0, negate_product, __VA_ARGS__) \
  TILESIM_FORM(X, mac_##name, 1, 0, __VA_ARGS__)                 \
  TILESIM_FORM(X, msc_##name, 1, negate_product, __VA_ARGS__)
#define TILESIM_COMMON_FORMS(...) TILESIM_BASIC_FORMS(__VA_ARGS__) TILESIM_ADDING_FORMS(__VA_ARGS__)
#if __AIE_ARCH__ == 20
#define TILESIM_AIE2_FORM TILESIM_FORM
#else
#define TILESIM_AIE2_FORM(X, name, ...)                                                   \
  TILESIM_NOT_PEANOS(name, "only AIE2 has it; give sub_acc to a mac_conf or addmac_conf") \
  TILESIM_NOT_PEANOS(name##_conf, "only AIE2 has it; give sub_acc to a mac_conf or addmac_conf")
#endif
#define TILESIM_ALL_FORMS(X, name, ...)                                              \
  TILESIM_COMMON_FORMS(X, name, __VA_ARGS__)                                         \
  TILESIM_AIE2_FORM(X, negmac_##name, 1, negate_first | negate_product, __VA_ARGS__) \
  TILESIM_AIE2_FORM(X, negmsc_##name, 1, negate_first, __VA_ARGS__)                  \
  TILESIM_AIE2_FORM(X, submac_##name, 2, negate_second, __VA_ARGS__)                 \
  TILESIM_AIE2_FORM(X, submsc_##name, 2, negate_second | negate_product, __VA_ARGS__)

#define TILESIM_INTRINSIC(name, accumulators, negated, has_flags, shape, Overloads)           \
  template <class First, class... Rest>                                                       \
    requires tilesim::multiplier::Arguments<tilesim::multiplier::Overloads, First, Rest...>   \
  TILESIM_INLINE auto name(First first, Rest... rest) {                                       \
    using namespace tilesim;                                                                  \
    using namespace tilesim::control;                                                         \
    static_assert(multiplier::Overloads::check<Native<First>, Native<Rest>...>());            \
    constexpr multiplier::Form form{accumulators, negated, has_flags};                        \
    return multiplier::Intrinsic<MultiplyShape::shape, form>::call(tilesim::native(first),    \
                                                                   tilesim::native(rest)...); \
  }
// `wide` lists the factors of each overload that has a 32-bit one.
#define TILESIM_MODE(name, shape, wide)                                                    \
  namespace tilesim::multiplier {                                                          \
  struct OverloadsOf##name {                                                               \
    static constexpr const char* text = wide;                                              \
    template <class... Types>                                                              \
    static constexpr auto check() {                                                        \
      static_assert(wide_factors_among<Types...>(text),                                    \
                    "with 32-bit elements of either sign, Peano's " #name " takes " wide); \
      return true;                                                                         \
    }                                                                                      \
  };                                                                                       \
  }                                                                                        \
  TILESIM_ALL_FORMS(TILESIM_INTRINSIC, name, shape, OverloadsOf##name)
#define TILESIM_NONE "no factor"
#define TILESIM_A "(v16int32, v32int16) "
#define TILESIM_B "(v32int16, v16int32) "
#define TILESIM_AA "(v16int32, v16int32, v32int16) "
#define TILESIM_BB "(v32int16, v16int32, v16int32) "
#define TILESIM_AABB "(v16int32, v16int32, v16int32, v16int32) "

// clang-format off
TILESIM_MODE(4x8_8x8,      matrix(4, 8, 8),      TILESIM_NONE)
TILESIM_MODE(elem_16_2,    elementwise(16, 2),   TILESIM_AA TILESIM_BB TILESIM_AABB)
#if __AIE_ARCH__ == 20
TILESIM_MODE(4x16_16x8,    matrix(4, 16, 8),     TILESIM_NONE)
TILESIM_MODE(4x4_4x8,      matrix(4, 4, 8),      TILESIM_NONE)
TILESIM_MODE(4x4_4x4_2ch,  matrix(4, 4, 4, 2),   TILESIM_NONE)
TILESIM_MODE(2x8_8x8,      matrix(2, 8, 8),      TILESIM_NONE)
TILESIM_MODE(4x8_8x4,      matrix(4, 8, 4),      TILESIM_NONE)
TILESIM_MODE(4x2_2x8,      matrix(4, 2, 8),      TILESIM_A TILESIM_B)
TILESIM_MODE(2x4_4x8,      matrix(2, 4, 8),      TILESIM_A TILESIM_BB)
TILESIM_MODE(4x4_4x4,      matrix(4, 4, 4),      TILESIM_A TILESIM_B)
TILESIM_MODE(4x2_2x4,      matrix(4, 2, 4),      TILESIM_A "(v16int32, v16int32)")
TILESIM_MODE(elem_32,      elementwise(32),      TILESIM_AA TILESIM_BB)
TILESIM_MODE(elem_32_2,    elementwise(32, 2),   TILESIM_NONE)
TILESIM_MODE(conv_32x8,    convolution(32, 8),   TILESIM_NONE)
TILESIM_MODE(conv_8x8_4ch, convolution(8, 8, 4), TILESIM_NONE)
TILESIM_MODE(conv_4x4_8ch, convolution(4, 4, 8), TILESIM_NONE)
TILESIM_MODE(conv_16x4,    convolution(16, 4),   TILESIM_NONE)
#else
TILESIM_MODE(4x16_16x16,   matrix(4, 16, 16),    TILESIM_NONE)
TILESIM_MODE(8x8_8x8,      matrix(8, 8, 8),      TILESIM_NONE)
TILESIM_MODE(4x8_8x16,     matrix(4, 8, 16),     TILESIM_NONE)
TILESIM_MODE(8x4_4x8,      matrix(8, 4, 8),      TILESIM_NONE)
TILESIM_MODE(4x4_4x4_4ch,  matrix(4, 4, 4, 4),   TILESIM_NONE)
TILESIM_MODE(8x2_2x8,      matrix(8, 2, 8),      TILESIM_A TILESIM_B)
TILESIM_MODE(4x4_4x8,      matrix(4, 4, 8),      TILESIM_A)
TILESIM_MODE(4x2_2x8,      matrix(4, 2, 8),      TILESIM_A "(v16int32, v64int16) (v32int32, v32int16) "
                                                 "(v32int32, v64int16) (v32int32, v16int32)")
TILESIM_MODE(elem_32,      elementwise(32),      TILESIM_AA TILESIM_BB TILESIM_AABB)
TILESIM_MODE(elem_32_2,    elementwise(32, 2),   TILESIM_AA TILESIM_BB TILESIM_AABB)
TILESIM_MODE(elem_64,      elementwise(64),      TILESIM_AA)
TILESIM_MODE(elem_64_2,    elementwise(64, 2),   TILESIM_NONE)
TILESIM_MODE(conv_64x8,    convolution(64, 8),   TILESIM_NONE)
TILESIM_MODE(conv_8x8_8ch, convolution(8, 8, 8), TILESIM_NONE)
TILESIM_MODE(conv_4x4_8ch, convolution(4, 4, 8), TILESIM_A)
TILESIM_MODE(conv_32x4,    convolution(32, 4),   TILESIM_A)
#endif
// clang-format on
#undef TILESIM_NONE
#undef TILESIM_A
#undef TILESIM_B
#undef TILESIM_AA
#undef TILESIM_BB
#undef TILESIM_AABB
#undef TILESIM_MODE
#undef TILESIM_INTRINSIC
