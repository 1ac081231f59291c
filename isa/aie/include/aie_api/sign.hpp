// Absolute value, negation and conjugation. The first two leave an unsigned operand as it is.
#pragma once

#include "compare.hpp"

namespace aie {

template <Vector V>
TILESIM_INLINE V abs(const V& v) {
  static_assert(V::type_bits() > 4 || !V::is_signed(), "abs does not take 4-bit lanes");
  if constexpr (V::is_signed()) {
    return detail::per_register([](auto x) { return ::abs(x); }, v);
  } else {
    return v;
  }
}

template <RealElem E, class T = operand_base_type_t<E>>
TILESIM_INLINE T abs(const E& element) {
  static_assert(!SameAs<T, bfloat16>, "AMD's API has no abs of one bfloat16");
  const T value = element;
  if constexpr (detail::is_floating_point_v<T>) {
    return __builtin_fabsf(value);
  } else {
    return value < 0 ? T(0U - value) : value;
  }
}

template <Vector V>
TILESIM_INLINE V neg(const V& v) {
  using T = typename V::value_type;
  if constexpr (V::is_complex()) {
    return detail::from_parts<V>(aie::neg(detail::as_parts(v)));
  } else if constexpr (V::is_floating_point()) {
    // Adding the sign bit as an integer flips it.
    using Bits = detail::Unsigned<T>;
    const auto add = [](auto x, auto y) { return ::add(x, y); };
    return vector_cast<T>(
        detail::elementwise(add, vector_cast<Bits>(v), Bits(1U << (V::type_bits() - 1))));
  } else if constexpr (V::is_signed()) {
    return detail::per_register([](auto x) { return ::neg(x); }, v);
  } else {
    return v;
  }
}

template <Elem E, class T = operand_base_type_t<E>>
TILESIM_INLINE T neg(const E& element) {
  const T value = element;
  if constexpr (ComplexElem<T>) {
    return {aie::neg(value.real), aie::neg(value.imag)};
  } else {
    return detail::is_signed_v<T> ? T(-value) : value;
  }
}

template <Accum Acc>
TILESIM_INLINE Acc neg(const Acc& acc) {
  constexpr unsigned lanes =
      8 * tilesim::widest_accumulator / (Acc::is_floating_point() ? 64 : Acc::accum_bits());
  return detail::in_pieces<lanes>([](const auto& piece) { return accum(::neg(piece.to_native())); },
                                  acc);
}

template <Accum Acc>
  requires(Acc::is_complex())
TILESIM_INLINE Acc neg(const Acc& acc) {
  return detail::from_parts<Acc>(aie::neg(detail::as_parts(acc)));
}

template <ComplexElem E>
TILESIM_INLINE constexpr operand_base_type_t<E> conj(const E& element) {
  static_assert(detail::is_available<operand_base_type_t<E>>());
  const operand_base_type_t<E> z = element;
  return {z.real, decltype(z.imag)(-z.imag)};
}

template <ComplexVector V>
TILESIM_INLINE V conj(const V& v) {
  const auto parts = detail::as_parts(v);
  mask<2 * V::size()> imaginary;
  detail::repeat<0, V::size()>([&](unsigned i) { imaginary.set(2 * i + 1); });
  return vector_cast<typename V::value_type>(aie::select(parts, aie::neg(parts), imaginary));
}

}  // namespace aie
