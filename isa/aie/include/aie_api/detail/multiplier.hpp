// One pass through the multiplier, named by its shape, and the elementwise product built on that.
#pragma once

#include "../add.hpp"

namespace aie::detail {

using Shape = tilesim::MultiplyShape;

/// How the factors and the accumulator, if there is one, enter a product.
struct Controls {
  bool a_signed = true, b_signed = true;
  bool subtract = false;  ///< The function's own sign, as in msc and negmul.
  bool negate = false;    ///< What op_neg asked of the factors.
  bool zero_sum = false, negate_sum = false;
  bool a_conjugate = false, b_conjugate = false;

  [[nodiscard]] TILESIM_INLINE Controls swapped() const {
    return {b_signed, a_signed, subtract, negate, zero_sum, negate_sum, b_conjugate, a_conjugate};
  }
  /// For the later steps of a chain, whose accumulator is the step before.
  [[nodiscard]] TILESIM_INLINE Controls continued() const {
    return {a_signed, b_signed, subtract, negate, false, false, a_conjugate, b_conjugate};
  }
};

template <class T>
TILESIM_INLINE auto padded_with_zeros(const T& v) {
  return zeros<typename T::value_type, 2 * T::size()>().insert(0, v);
}

/// A float add within a library routine, which is no business of the inexact-add finding.
template <bool Subtract, unsigned Elems>
TILESIM_INLINE auto quiet_sum(const accum<accfloat, Elems>& a, const accum<accfloat, Elems>& b) {
  constexpr unsigned lanes = tilesim::is_aie2 ? 16 : Elems <= 32 ? 32 : 64;
  using Piece = accum<accfloat, lanes>;
  using Native = typename Piece::storage_t;
  return in_pieces<lanes>(
      [](const Piece& x, const Piece& y) -> Piece {
        if constexpr (Subtract)
          return tilesim::op::sub_f_quiet<Native>(x.to_native(), y.to_native());
        return tilesim::op::add_f_quiet<Native>(x.to_native(), y.to_native());
      },
      a, b);
}

/// The whole registers from which a mode reads `Count` elements.
template <unsigned Count, class T, unsigned Elems>
TILESIM_INLINE auto as_operand(const vector<T, Elems>& v) {
  constexpr unsigned lanes = native_vector_length_v<T>;
  return v.template grow_extract<(Count + lanes - 1) / lanes * lanes>(0).to_native();
}

template <Shape S, class A, class B>
TILESIM_INLINE auto multiply_integers(const A& a, const B& b, Controls c, const auto&... sum) {
  namespace unit = tilesim::multiplier;
  namespace control = tilesim::control;
  constexpr int mode = unit::find_mode(S, A::type_bits(), B::type_bits());
  static_assert(mode >= 0, "this target has no such multiply for these element types");
  const auto x = as_operand<S.a_count()>(a);
  const auto y = as_operand<S.b_count()>(b);
  const unsigned word = (c.subtract != c.negate ? control::negate_product : 0) |
                        tilesim::accumulator_bits(c.zero_sum, 0, c.negate_sum, 0);
  return accum(unit::multiply<mode>(unit::Factor<std::remove_const_t<decltype(x)>>{x, c.a_signed},
                                    unit::Factor<std::remove_const_t<decltype(y)>>{y, c.b_signed},
                                    word, sum.to_native()...));
}

// An emulated f32 msc is not a mac with the sign turned, so each keeps its own intrinsic.
#define TILESIM_FLOAT_MODE(shape, name)                                                          \
  if constexpr (S == Shape::shape) {                                                             \
    if constexpr (sizeof...(sum) == 0) {                                                         \
      return accum(::mul_##name##_conf(x, y, c.subtract != c.negate));                           \
    } else {                                                                                     \
      return accum(c.subtract                                                                    \
                       ? ::msc_##name##_conf(x, y, sum..., c.zero_sum, c.negate, c.negate_sum)   \
                       : ::mac_##name##_conf(x, y, sum..., c.zero_sum, c.negate, c.negate_sum)); \
    }                                                                                            \
  }

template <Shape S>
TILESIM_INLINE auto multiply_floats(auto x, auto y, Controls c, auto... sum) {
  TILESIM_FLOAT_MODE(elementwise(16), elem_16)
#if __AIE_ARCH__ == 20
  TILESIM_FLOAT_MODE(elementwise(16, 2), elem_16_2)
  TILESIM_FLOAT_MODE(matrix(4, 8, 4), 4x8_8x4)
#else
  TILESIM_FLOAT_MODE(elementwise(32), elem_32)
  TILESIM_FLOAT_MODE(elementwise(64), elem_64)
#endif
}
#undef TILESIM_FLOAT_MODE

/// One multiply intrinsic, onto `sum` if that is given. Integer factors may be short.
template <Shape S, Vector A, Vector B>
TILESIM_INLINE auto multiply(const A& a, const B& b, Controls c, const auto&... sum) {
  if constexpr (A::is_floating_point()) {
    return multiply_floats<S>(a.to_native(), b.to_native(), c, sum.to_native()...);
  } else {
    return multiply_integers<S>(a, b, c, sum...);
  }
}

template <class T>
struct ElementOf : operand_base_type<T> {};
template <Vector T>
struct ElementOf<T> : std::type_identity<typename T::value_type> {};
template <class T>
using element_t = typename ElementOf<result_type_t<T>>::type;

/// The elementwise mode for products of Ts into `Elems` lanes of a `Tag`.
template <class T, class Tag, unsigned Elems>
constexpr Shape elementwise_shape() {
  if (std::is_same_v<T, float>) return Shape::elementwise(tilesim::is_aie2 ? 16 : 32);
  if (std::is_same_v<T, bfloat16> && tilesim::is_aie2p)
    return Shape::elementwise(Elems <= 32 ? 32 : 64);
  if (tilesim::is_aie2p) return Shape::elementwise(2048 / accum_bits_v<Tag>);
  // Most of AIE2's modes sum two products to a lane.
  if (std::is_same_v<T, bfloat16> || accum_bits_v<Tag> == 64) return Shape::elementwise(16, 2);
  return Shape::elementwise(32, type_bits_v<T> == 8 ? 2 : 1);
}

/// Builds an accumulator from `piece(index)`, each `Lanes` long.
template <class Acc, unsigned Lanes>
TILESIM_INLINE Acc from_pieces(auto piece) {
  Acc result;
  unroll_times<std::max(1U, Acc::size() / Lanes)>([&](unsigned i) {
    [[clang::always_inline]] result.insert(
        i, piece(i).template extract<std::min(Lanes, Acc::size())>(0));
  });
  return result;
}

/// The low 32 bits of 32 products of 32- by 16-bit lanes, which only AIE2 has.
TILESIM_INLINE accum<acc32, 32> low_word_product(const auto& a, const auto& b, Controls c,
                                                 const auto&... sum) {
#if __AIE_ARCH__ == 20
  const auto low = a.template extract<16>(0).to_native(),
             high = a.template extract<16>(1).to_native();
  const int negated = c.subtract != c.negate;
  if constexpr (sizeof...(sum) == 0) {
    return ::mul_elem_32_conf(low, high, c.a_signed, b.to_native(), c.b_signed, negated);
  } else {
    return ::mac_elem_32_conf(low, high, c.a_signed, b.to_native(), c.b_signed, sum.to_native()...,
                              c.zero_sum, 0, negated, c.negate_sum);
  }
#endif
}

/// On the way to 32-bit lanes AMD's API unpacks bytes by their type, whatever op_sign says.
template <class T>
TILESIM_INLINE auto unpacked_by_type(const T& bytes, bool asked_sign) {
  constexpr bool sign = is_signed_v<element_t<T>>;
  constexpr tilesim::Surprise ignored = quirk::unpacked_by_type;
  const auto wide = unpacked(bytes, sign);
  if (known(asked_sign == sign)) return wide;
  if constexpr (Vector<T>) {
    const auto differs = [](auto lanes, bool asked) {
      return in_lanes_of<int16>(lanes) & int16(asked == sign ? 0 : 0x80);
    };
    return judged_lanes(ignored, differs, wide, asked_sign);
  } else {
    const auto differs = [](auto lane, bool asked) { return asked != sign && (lane & 0x80) != 0; };
    return tilesim::judged(ignored, differs, wide, asked_sign);
  }
}

/// a * b, lane by lane. Each factor is a vector or an element.
template <Accum Acc, class A, class B>
TILESIM_INLINE auto elementwise_product(const A& a, const B& b, Controls c, const auto&... sum) {
  using TypeA = element_t<A>;
  using TypeB = element_t<B>;
  constexpr unsigned a_bits = type_bits_v<TypeA>, b_bits = type_bits_v<TypeB>;
  static_assert(Acc::is_floating_point() == is_floating_point_v<TypeA> && a_bits > 4 &&
                    !ComplexType<TypeA> && !ComplexType<TypeB> &&
                    (Acc::is_floating_point() ||
                     (Acc::accum_bits() == 32
                          ? a_bits + b_bits <= (tilesim::is_aie2 && Acc::size() <= 32 ? 48 : 32)
                          : a_bits + b_bits > 16)),
                "these element types cannot be multiplied into this accumulator");

  if constexpr (a_bits < b_bits && !(b_bits == 16 && Acc::accum_bits() == 32)) {
    return elementwise_product<Acc>(b, a, c.swapped(), sum...);
  } else if constexpr (a_bits < b_bits) {
    return elementwise_product<Acc>(unpacked_by_type(a, c.a_signed), b, c, sum...);
  } else if constexpr (b_bits < a_bits && b_bits < 16 && Acc::accum_bits() == 32) {
    return elementwise_product<Acc>(a, unpacked_by_type(b, c.b_signed), c, sum...);
  } else if constexpr (b_bits < a_bits && b_bits < 16) {
    return elementwise_product<Acc>(a, unpacked(b, c.b_signed), c, sum...);
  } else if constexpr (!Acc::is_floating_point() && a_bits == 32 && Acc::accum_bits() == 32) {
    return low_word_product(piece_of<32>(a, 0), piece_of<32>(b, 0), c, sum.template grow<32>()...)
        .template extract<Acc::size()>(0);
  } else {
    constexpr Shape shape = elementwise_shape<TypeA, typename Acc::value_type, Acc::size()>();
    constexpr unsigned lanes = shape.outputs();
    return from_pieces<Acc, lanes>([&](unsigned i) {
      const auto x = piece_of<lanes>(a, i);
      const auto y = piece_of<lanes>(b, i);
      if constexpr (shape.terms == 1) {
        return multiply<shape>(x, y, c, sum.template grow_extract<lanes>(i)...);
      } else if constexpr (Acc::is_floating_point()) {
        return multiply<shape>(padded_with_zeros(x), padded_with_zeros(y), c,
                               sum.template grow_extract<lanes>(i)...);
      } else {
        return multiply<shape>(padded_with_zeros(x), y, c, sum.template grow_extract<lanes>(i)...);
      }
    });
  }
}

/// Element types that may meet in a product.
template <class A, class B>
concept Factors =
    ElemBaseType<A> && ElemBaseType<B> &&
    (is_floating_point_v<A> || is_floating_point_v<B> ? std::is_same_v<Component<A>, Component<B>>
     : ComplexType<A> || ComplexType<B>
         ? type_bits_v<A> >= 16 && type_bits_v<B> >= 16
         : type_bits_v<A> <= 2 * type_bits_v<B> && type_bits_v<B> <= 2 * type_bits_v<A>);

// What the multiplier makes of the wrappers. It folds op_sign, op_neg and op_conj into its
// controls.

template <class T>
TILESIM_INLINE result_type_t<T> factor_of(const T& operand) {
  if constexpr (Wrapped<T, Operation::Sign> || Wrapped<T, Operation::Neg> ||
                Wrapped<T, Operation::Conj>) {
    return operand.parent1();
  } else {
    return evaluated(operand);
  }
}

/// The flag of an `Op` wrapper, or `otherwise` if the operand has no such wrapper.
template <Operation Op, class T>
TILESIM_INLINE bool flag_of(const T& operand, bool otherwise = false) {
  if constexpr (!Wrapped<T, Op>) {
    return otherwise;
  } else if constexpr (requires { operand.parent2(); }) {
    return operand.parent2();
  } else {
    return true;
  }
}

template <class A, class B, class... Sum>
TILESIM_INLINE Controls controls_of(const A& a, const B& b, const Sum&... sum) {
  using enum Operation;
  return {flag_of<Sign>(a, is_signed_v<element_t<A>>),
          flag_of<Sign>(b, is_signed_v<element_t<B>>),
          (Wrapped<Sum, Acc_Sub> || ...),
          flag_of<Neg>(a) != flag_of<Neg>(b),
          (flag_of<Zero>(sum) || ...),
          (flag_of<Neg>(sum) || ...),
          flag_of<Conj>(a),
          flag_of<Conj>(b)};
}

template <class T>
TILESIM_INLINE result_type_t<T> unwrapped(const T& operand) {
  if constexpr (is_op_v<T>) {
    return operand.parent1();
  } else {
    return operand;
  }
}

}  // namespace aie::detail
