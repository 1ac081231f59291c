// The parts of values that live in scalar registers: 4-bit elements, and the words of a pair.
#pragma once

#include "parts.h"

namespace tilesim {

template <class V>
TILESIM_INLINE unsigned nibble_shift(int index) {
  return 4 * (index & (2 * sizeof(V) - 1));
}

template <class V>
TILESIM_INLINE V with_nibble(V whole, int index, unsigned value) {
  using Bits = BitsOf<V>;
  const unsigned shift = nibble_shift<V>(index);
  const Bits others = __builtin_bit_cast(Bits, whole) & ~(Bits{15} << shift);
  return __builtin_bit_cast(V, static_cast<Bits>(others | static_cast<Bits>(value & 15) << shift));
}

}  // namespace tilesim

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TILESIM_NIBBLES(V, Element, Scalar)                                               \
  TILESIM_INLINE V insert(V whole, int index, Scalar value) {                             \
    return tilesim::with_nibble(whole, index, value);                                     \
  }                                                                                       \
  TILESIM_INLINE V set_##V(int index, Scalar value) { return insert(V{}, index, value); } \
  TILESIM_INLINE Scalar extract_elem(V whole, int index) {                                \
    const auto bits = __builtin_bit_cast(tilesim::BitsOf<V>, whole);                      \
    return static_cast<Element>(bits >> tilesim::nibble_shift<V>(index));                 \
  }
#define TILESIM_BOTH_SIGNS(count)            \
  TILESIM_NIBBLES(v##count##int4, int4, int) \
  TILESIM_NIBBLES(v##count##uint4, uint4, unsigned)
// NOLINTEND(bugprone-macro-parentheses)
TILESIM_BOTH_SIGNS(2)
TILESIM_BOTH_SIGNS(4)
TILESIM_BOTH_SIGNS(8)
TILESIM_BOTH_SIGNS(16)
#undef TILESIM_BOTH_SIGNS
#undef TILESIM_NIBBLES

TILESIM_INLINE unsigned extract_uint32(unsigned long long pair, int index) {
  return ((v2uint32)pair)[index];
}
TILESIM_INLINE unsigned long long insert(unsigned long long pair, int index, unsigned word) {
  return (unsigned long long)tilesim::with_part((v2uint32)pair, index, word);
}
TILESIM_INLINE unsigned long long set_uint64(int index, unsigned word) {
  return insert(0ULL, index, word);
}
#if __AIE_ARCH__ == 20
TILESIM_INLINE unsigned long long set_u64(int index, unsigned word) {
  return set_uint64(index, word);
}
#endif
