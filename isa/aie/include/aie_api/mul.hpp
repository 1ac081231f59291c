// Elementwise multiplies. Either factor may be a single element.
#pragma once

#include "detail/multiplier.hpp"

namespace aie {

template <class A, class B>
inline constexpr bool is_valid_mul_op_v =
    detail::Factors<operand_base_type_t<A>, operand_base_type_t<B>>;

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

template <class Acc>
TILESIM_INLINE Acc signed_product(bool subtract, const auto& a, const auto& b, const auto&... sum) {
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
