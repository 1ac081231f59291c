// Elementwise multiplies. Either factor may be a single element.
#pragma once

#include "detail/complex_product.hpp"

namespace aie {

template <class A, class B>
inline constexpr bool is_valid_mul_op_v =
    detail::Factors<operand_base_type_t<A>, operand_base_type_t<B>>;

/// Whether operands have one number of lanes. An element fits any.
template <class First, class... Rest>
inline constexpr bool is_valid_size_v = ([] {
  if constexpr (ElemOrOp<First> || ElemOrOp<Rest>)
    return !(ElemOrOp<First> && ElemOrOp<Rest>);
  else
    return First::size() == Rest::size();
}() && ...);

namespace detail {

template <class A, class B>
concept Multiplicands = ((VectorOrOp<A> && VectorOrOp<B> && A::size() == B::size()) ||
                         (VectorOrOp<A> && ElemOrOp<B>) || (ElemOrOp<A> && VectorOrOp<B>)) &&
                        Factors<element_t<A>, element_t<B>>;

template <class Tag, class A, class B>
using Product = accum<accum_tag_or_default_t<Tag, element_t<A>, element_t<B>>,
                      std::conditional_t<VectorOrOp<A>, A, B>::size()>;

template <class Acc, class A, class B>
concept SumFor =
    AccumOrOp<Acc> && Multiplicands<A, B> && Acc::size() == Product<accauto, A, B>::size();

/// The machine could do these products, but AMD's code for them does not compile.
template <class Acc, class A, class B, bool BothVectors, bool ByElement, bool Accumulates>
constexpr auto check_product() {
  constexpr unsigned a_bits = type_bits_v<A>, b_bits = type_bits_v<B>;
  static_assert(BothVectors || ByElement || a_bits != 32 || Acc::size() >= 32 ||
                    !SameAs<typename Acc::value_type, acc32>,
                "AMD's API cannot multiply a 32-bit element by fewer than 32 lanes into acc32");
  if constexpr (Acc::is_real() && Acc::accum_bits() == 64) {
    constexpr bool narrow = a_bits < 32 && b_bits < 32;
    static_assert(!(ByElement && a_bits == 8),
                  "AMD's API cannot multiply 8-bit lanes by an element into acc64");
    static_assert(!(narrow && Accumulates && tilesim::is_aie2p),
                  "on AIE2P, AMD's API cannot mac 8- or 16-bit lanes into acc64");
    static_assert(
        !(narrow && !BothVectors && Acc::size() < 16 && tilesim::is_aie2),
        "on AIE2, AMD's API cannot multiply fewer than 16 such lanes by an element into acc64");
    static_assert(a_bits + b_bits < 64 || Acc::size() <= 32 || tilesim::is_aie2,
                  "on AIE2P, AMD's API multiplies at most 32 lanes of 32 bits");
  }
}

// Return types are deduced down to the last static_assert, so that its error names the user's line.
template <class Acc, class A, class B>
TILESIM_INLINE auto signed_product(bool subtract, const A& a, const B& b, const auto&... sum) {
  check_product<Acc, element_t<A>, element_t<B>, VectorOrOp<A> && VectorOrOp<B>, ElemOrOp<B>,
                sizeof...(sum) != 0>();
  Controls controls = controls_of(a, b, sum...);
  controls.subtract = subtract;
  return elementwise_product<Acc>(factor_of(a), factor_of(b), controls, unwrapped(sum)...);
}

}  // namespace detail

template <AccumElemBaseType Tag = accauto, class A, class B>
  requires detail::Multiplicands<A, B>
TILESIM_INLINE auto mul(const A& a, const B& b) {
  return detail::signed_product<detail::Product<Tag, A, B>>(false, a, b);
}

template <AccumElemBaseType Tag = accauto, class A, class B>
  requires detail::Multiplicands<A, B>
TILESIM_INLINE auto negmul(const A& a, const B& b) {
  static_assert(!(VectorOrOp<A> && VectorOrOp<B> &&
                  (detail::Wrapped<A, Operation::Neg> || detail::Wrapped<A, Operation::Sign>)),
                "AMD's negmul of two vectors takes op_neg and op_sign only on the second");
  return detail::signed_product<detail::Product<Tag, A, B>>(true, a, b);
}

/// With op_sub(acc), subtracts the product.
template <class Acc, class A, class B>
  requires detail::SumFor<Acc, A, B>
TILESIM_INLINE result_type_t<Acc> mac(const Acc& acc, const A& a, const B& b) {
  return detail::signed_product<result_type_t<Acc>>(detail::Wrapped<Acc, Operation::Acc_Sub>, a, b,
                                                    acc);
}

/// With op_add(acc), adds the product.
template <class Acc, class A, class B>
  requires detail::SumFor<Acc, A, B>
TILESIM_INLINE result_type_t<Acc> msc(const Acc& acc, const A& a, const B& b) {
  return detail::signed_product<result_type_t<Acc>>(!detail::Wrapped<Acc, Operation::Acc_Add>, a, b,
                                                    acc);
}

template <AccumElemBaseType Tag = accauto>
TILESIM_INLINE auto mul_square(const Vector auto& v) {
  return aie::mul<Tag>(v, v);
}

TILESIM_INLINE auto mac_square(const AccumOrOp auto& acc, const Vector auto& v) {
  return aie::mac(acc, v, v);
}

TILESIM_INLINE auto msc_square(const AccumOrOp auto& acc, const Vector auto& v) {
  return aie::msc(acc, v, v);
}

/// Scalar multiplies from the first lane to the last. Integers wrap, whatever the accumulator.
template <AccumElemBaseType = accauto, RealVector V>
TILESIM_INLINE typename V::value_type reduce_mul(const V& v) {
  using T = typename V::value_type;
  using Running = std::conditional_t<V::is_floating_point(), T, unsigned>;
  Running product = v.get(0);
  for (unsigned lane = 1; lane < V::size(); ++lane) product *= Running(v.get(lane));
  return T(product);
}

template <AccumElemBaseType Tag = accauto>
TILESIM_INLINE auto mul_reduce(const Vector auto& v) {
  return reduce_mul<Tag>(v);
}

// On plain floats these are the language's own operators.

TILESIM_INLINE auto mul(detail::FloatScalar auto a, detail::FloatScalar auto b) { return a * b; }

template <detail::FloatScalar A, detail::FloatScalar B>
TILESIM_INLINE auto mac(decltype(A() * B()) sum, A a, B b) {
  return sum + a * b;
}

template <detail::FloatScalar A, detail::FloatScalar B>
TILESIM_INLINE auto msc(decltype(A() * B()) sum, A a, B b) {
  return sum - a * b;
}

}  // namespace aie
