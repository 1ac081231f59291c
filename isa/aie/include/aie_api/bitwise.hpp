// Bit operations, and shifts, which go up into an accumulator and down again.
#pragma once

#include "conversion.hpp"
#include "tile.hpp"

namespace aie {

#define TILESIM_BITWISE(name, intrinsic)                                                       \
  template <class A, class B>                                                                  \
    requires detail::IntegerOperands<A, B>                                                     \
  TILESIM_INLINE auto name(const A& a, const B& b) {                                           \
    static_assert(Vector<B>, "AMD's API takes the element first: " #name "(element, vector)"); \
    return detail::elementwise([](auto x, auto y) { return ::intrinsic(x, y); }, a, b);        \
  }
TILESIM_BITWISE(bit_and, band)
TILESIM_BITWISE(bit_or, bor)
TILESIM_BITWISE(bit_xor, bxor)
#undef TILESIM_BITWISE

template <detail::IntegerVector V>
TILESIM_INLINE V bit_not(const V& v) {
  return detail::per_register([](auto x) { return ::bneg(x); }, v);
}

/// Saturates if the saturation mode is on.
template <detail::IntegerVector V>
TILESIM_INLINE V upshift(const V& v, unsigned bits) {
  using T = typename V::value_type;
  detail::require(bits <= max_shift);
  return accum<detail::default_accum_tag_t<T>, V::size()>(v, bits).template to_vector<T>();
}

/// Rounds down, whatever the rounding mode.
template <detail::IntegerVector V>
TILESIM_INLINE V downshift(const V& v, unsigned bits) {
  using T = typename V::value_type;
  detail::require(bits <= max_shift);
  const scoped_mode rounding(rounding_mode::floor);
  return accum<detail::default_accum_tag_t<T>, V::size()>(v).template to_vector<T>(bits);
}

template <detail::IntegerVector V>
TILESIM_INLINE V logical_downshift(const V& v, unsigned bits) {
  using T = typename V::value_type;
  return vector_cast<T>(downshift(vector_cast<detail::Unsigned<detail::Component<T>>>(v), bits));
}

}  // namespace aie
