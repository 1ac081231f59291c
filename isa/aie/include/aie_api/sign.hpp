// Absolute value and negation. Both leave an unsigned operand as it is.
#pragma once

#include "construct.hpp"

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

template <Elem E, class T = operand_base_type_t<E>>
TILESIM_INLINE T abs(const E& element) {
  const T value = element;
  if constexpr (detail::is_floating_point_v<T>) {
    using Bits = detail::Unsigned<T>;
    return __builtin_bit_cast(T, Bits(detail::bits_of(value) & Bits(-1) >> 1));
  } else {
    return value < 0 ? T(0U - value) : value;
  }
}

template <Vector V>
TILESIM_INLINE V neg(const V& v) {
  using T = typename V::value_type;
  if constexpr (V::is_floating_point()) {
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
  return detail::is_signed_v<T> ? T(-value) : value;
}

template <Accum Acc>
TILESIM_INLINE Acc neg(const Acc& acc) {
  constexpr unsigned lanes =
      8 * tilesim::widest_accumulator / (Acc::is_floating_point() ? 64 : Acc::accum_bits());
  return detail::in_pieces<lanes>([](const auto& piece) { return accum(::neg(piece.to_native())); },
                                  acc);
}

}  // namespace aie
