// Bit operations, and shifts, which go up into an accumulator and down again.
#pragma once

#include "conversion.hpp"
#include "tile.hpp"

namespace aie {

template <class A, class B>
  requires detail::IntegerOperands<A, B>
TILESIM_INLINE auto bit_and(const A& a, const B& b) {
  return detail::elementwise([](auto x, auto y) { return ::band(x, y); }, a, b);
}

template <class A, class B>
  requires detail::IntegerOperands<A, B>
TILESIM_INLINE auto bit_or(const A& a, const B& b) {
  return detail::elementwise([](auto x, auto y) { return ::bor(x, y); }, a, b);
}

template <class A, class B>
  requires detail::IntegerOperands<A, B>
TILESIM_INLINE auto bit_xor(const A& a, const B& b) {
  return detail::elementwise([](auto x, auto y) { return ::bxor(x, y); }, a, b);
}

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
