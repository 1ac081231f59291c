// Halves of vectors, for templates that cannot spell extract_v16float and its like.
#pragma once

#include "../../machine.h"
#include "../../types.h"

namespace tilesim::floating {

template <class, unsigned... lane>
struct Lanes {
  template <unsigned first, class V>
  static TILESIM_INLINE Resized<V, sizeof...(lane) * sizeof(LaneOf<V>)> of(V a, V b) {
    return __builtin_shufflevector(a, b, (first + lane)...);
  }
};

template <unsigned index, class V>
TILESIM_INLINE auto half(V whole) {
  constexpr unsigned count = lanes_of<V> / 2;
  return __make_integer_seq<Lanes, unsigned, count>::template of<index * count>(whole, whole);
}

template <class V>
TILESIM_INLINE auto join(V low, V high) {
  return __make_integer_seq<Lanes, unsigned, 2 * lanes_of<V>>::template of<0>(low, high);
}

}  // namespace tilesim::floating
