// The elements of vectors that live in scalar registers. Peano reaches them by shifts and masks.
#pragma once

#include "parts.h"

namespace tilesim {

/// Peano drops the index's high bits.
template <class V>
TILESIM_INLINE unsigned nibble_shift(int index) {
  return 4 * (index & (2 * sizeof(V) - 1));
}

template <unsigned width, class V>
TILESIM_INLINE V with_field(V whole, int index, unsigned value) {
  if constexpr (width >= 8) {
    return inserted(whole, index, LaneOf<V>(value));
  } else {
    using Bits = BitsOf<V>;
    const unsigned shift = nibble_shift<V>(index);
    const Bits others = __builtin_bit_cast(Bits, whole) & ~(Bits{15} << shift);
    return if_below(2 * sizeof(V), index,
                    __builtin_bit_cast(V, Bits(others | Bits(value & 15) << shift)));
  }
}

template <class Element, unsigned width, class V>
TILESIM_INLINE int field(V whole, int index) {
  int value = 0;
  if constexpr (width >= 8) {
    value = extracted<Element>(whole, index);
  } else {
    value = int(Element(__builtin_bit_cast(BitsOf<V>, whole) >> nibble_shift<V>(index)));
    value = if_below(2 * sizeof(V), index, value);
  }
  if constexpr (sizeof(V) == 8 && width < 32) {
    return warn_if(value < 0, quirk::unextended_sign, value & ((1 << width) - 1));
  }
  return value;
}

}  // namespace tilesim

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TILESIM_FIELDS(V, Element, width, Scalar)                                         \
  TILESIM_INLINE V undef_##V() { return tilesim::undefined<V>(); }                        \
  TILESIM_INLINE V insert(V whole, int index, Scalar value) {                             \
    return tilesim::with_field<width>(whole, index, value);                               \
  }                                                                                       \
  TILESIM_INLINE V set_##V(int index, Scalar value) { return insert(V{}, index, value); } \
  TILESIM_INLINE Scalar extract_elem(V whole, int index) {                                \
    return tilesim::field<Element, width>(whole, index);                                  \
  }
#define TILESIM_BOTH_SIGNS(count, width)                       \
  TILESIM_FIELDS(v##count##int##width, int##width, width, int) \
  TILESIM_FIELDS(v##count##uint##width, uint##width, width, unsigned)
// NOLINTEND(bugprone-macro-parentheses)
TILESIM_BOTH_SIGNS(2, 4)
TILESIM_BOTH_SIGNS(4, 4)
TILESIM_BOTH_SIGNS(8, 4)
TILESIM_BOTH_SIGNS(16, 4)
TILESIM_BOTH_SIGNS(2, 8)
TILESIM_BOTH_SIGNS(4, 8)
TILESIM_BOTH_SIGNS(8, 8)
TILESIM_BOTH_SIGNS(2, 16)
TILESIM_BOTH_SIGNS(4, 16)
TILESIM_BOTH_SIGNS(2, 32)
#undef TILESIM_BOTH_SIGNS
#undef TILESIM_FIELDS

TILESIM_INLINE v2bfloat16 undef_v2bfloat16() { return tilesim::undefined<v2bfloat16>(); }
TILESIM_INLINE v4bfloat16 undef_v4bfloat16() { return tilesim::undefined<v4bfloat16>(); }
TILESIM_INLINE v2float undef_v2float() { return tilesim::undefined<v2float>(); }

#if __AIE_ARCH__ == 21
TILESIM_INLINE v2float insert(v2float whole, int index, float value) {
  const unsigned word = tilesim::warn_if(__builtin_bit_cast(int, value) != 0,
                                         tilesim::quirk::inserted_integer, unsigned(value));
  return (v2float)insert((v2uint32)whole, index, word);
}
TILESIM_INLINE v2float set_v2float(int index, float value) {
  return insert(v2float{}, index, value);
}
TILESIM_INLINE float extract_elem(v2float whole, int index) {
  const int bits = extract_elem((v2int32)whole, index);
  return float(tilesim::warn_if(bits != 0, tilesim::quirk::extracted_integer, bits));
}
#endif

TILESIM_INLINE unsigned extract_uint32(unsigned long long pair, int index) {
  return extract_elem((v2uint32)pair, index);
}
TILESIM_INLINE unsigned long long insert(unsigned long long pair, int index, unsigned word) {
  return (unsigned long long)insert((v2uint32)pair, index, word);
}
#if __AIE_ARCH__ == 20
TILESIM_INLINE unsigned long long set_u64(int index, unsigned word) {
#else
TILESIM_INLINE unsigned long long set_uint64(int index, unsigned word) {
#endif
  return insert(0ULL, index, word);
}

TILESIM_INLINE unsigned long long concat(unsigned low, unsigned high) {
  return tilesim::warn_if(low != 0, tilesim::quirk::lost_word, insert(0ULL, 1, high));
}
