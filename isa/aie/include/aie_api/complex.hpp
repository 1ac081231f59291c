// Complex elements and vectors. A complex vector is a real one of twice the lanes, and everything
// here is done on that.
#pragma once

#include "fixed_point.hpp"
#include "mul.hpp"

namespace aie {

TILESIM_INLINE auto real(ComplexElem auto z) { return detail::value_of(z).real; }
TILESIM_INLINE auto imag(ComplexElem auto z) { return detail::value_of(z).imag; }
TILESIM_INLINE auto real(const ComplexVector auto& v) { return filter_even(detail::as_parts(v)); }
TILESIM_INLINE auto imag(const ComplexVector auto& v) { return filter_odd(detail::as_parts(v)); }

template <ComplexElem E>
TILESIM_INLINE constexpr auto abs_square(const E& element) {
  static_assert(detail::is_available<operand_base_type_t<E>>());
  const operand_base_type_t<E> z = element;
  return decltype(z.real)(z.real * z.real + z.imag * z.imag);
}

template <AnyOf<int16, int32, bfloat16, float> To = int32, ComplexVector V>
TILESIM_INLINE vector<To, V::size()> abs_square(const V& v, int shift = 0) {
  const auto wide = v.template grow<std::max(V::size(), 16U)>();
  return mac_square(mul_square(real(wide)), imag(wide))
      .template to_vector<To>(shift)
      .template extract<V::size()>(0);
}

template <ComplexElem E, class T = operand_base_type_t<E>>
TILESIM_INLINE T inv(E z) {
  using Part = detail::Component<T>;
  return {Part(conj(z).real / abs_square(z)), Part(conj(z).imag / abs_square(z))};
}

template <AnyOf<cfloat> To = cfloat, AnyOf<cint16, cint32> From>
TILESIM_INLINE To to_float(From z, int shift = 0) {
  return {aie::to_float(z.real, shift), aie::to_float(z.imag, shift)};
}

template <AnyOf<cfloat> To = cfloat, ComplexIntegralVector V>
TILESIM_INLINE vector<To, V::size()> to_float(const V& v, int shift = 0) {
  return vector_cast<To>(aie::to_float(detail::as_parts(v), shift));
}

#if __AIE_ARCH__ == 20
template <AnyOf<cint16, cint32> To = cint32>
TILESIM_INLINE To to_fixed(cfloat z, int shift = 0) {
  using Part = detail::Component<To>;
  return {aie::to_fixed<Part>(z.real, shift), aie::to_fixed<Part>(z.imag, shift)};
}

template <AnyOf<cint16, cint32> To = cint32, unsigned Elems>
TILESIM_INLINE vector<To, Elems> to_fixed(const vector<cfloat, Elems>& v, int shift = 0) {
  return vector_cast<To>(aie::to_fixed<detail::Component<To>>(detail::as_parts(v), shift));
}
#endif

}  // namespace aie
