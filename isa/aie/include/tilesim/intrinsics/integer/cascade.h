// The cascade, which carries 512 bits at a time to the next core. A lone tile refuses it by name.
#pragma once

#include "parts.h"

template <tilesim::AnyRegister V>
  requires(sizeof(tilesim::Native<V>) >= 64)
TILESIM_INLINE void put_mcd(V value, int enable = 1) {
  tilesim::op::put_cascade(tilesim::native(value), enable);
}

#define TILESIM_RECEIVE(name, ...)                     \
  TILESIM_INLINE name get_scd_##name(int enable = 1) { \
    return tilesim::op::get_cascade<name>(enable);     \
  }
TILESIM_VECTORS_512(TILESIM_RECEIVE)
TILESIM_VECTORS_1024(TILESIM_RECEIVE)
TILESIM_ACCUMULATORS_512(TILESIM_RECEIVE)
TILESIM_ACCUMULATORS_1024(TILESIM_RECEIVE)
TILESIM_ACCUMULATORS_2048(TILESIM_RECEIVE)
#undef TILESIM_RECEIVE

namespace tilesim {

/// One word of the cascade, as part `index` of a longer accumulator.
template <class Acc, int index>
TILESIM_INLINE Acc expanded_cascade(int enable) {
  const auto rest = [](Acc) { return with_part(~Words<sizeof(Acc)>{}, index, Words<64>{}); };
  return judged({"assumed-semantics",
                 "the rest of an accumulator that takes one word of the cascade is taken as zeros",
                 "insert get_scd_v16acc32() into an accumulator of your own"},
                rest, with_part(Acc{}, index, get_scd_v16acc32(enable)));
}

}  // namespace tilesim

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TILESIM_PLACED(name, Acc, index) \
  TILESIM_INLINE Acc name(int enable = 1) { return tilesim::expanded_cascade<Acc, index>(enable); }
#define TILESIM_HALVES(name, Acc) \
  TILESIM_PLACED(name##_lo, Acc, 0) TILESIM_PLACED(name##_hi, Acc, 1)
TILESIM_HALVES(get_scd_v32acc32, v32acc32)
TILESIM_HALVES(get_scd_v16acc64, v16acc64)

#if __AIE_ARCH__ == 21
TILESIM_HALVES(get_scd_v32accfloat, v32accfloat)

#define TILESIM_QUARTERS(Acc, ...)          \
  TILESIM_PLACED(get_scd_##Acc##_0, Acc, 0) \
  TILESIM_PLACED(get_scd_##Acc##_1, Acc, 1) \
  TILESIM_PLACED(get_scd_##Acc##_2, Acc, 2) \
  TILESIM_PLACED(get_scd_##Acc##_3, Acc, 3)
TILESIM_ACCUMULATORS_2048(TILESIM_QUARTERS)
#undef TILESIM_QUARTERS

// Nothing public says what a position counts.
#define TILESIM_EXPAND(Acc, ...)                                              \
  TILESIM_INLINE Acc get_scd_expand_##Acc(int enable, int position) {         \
    return tilesim::op::expand_cascade<Acc>(enable, position);                \
  }                                                                           \
  TILESIM_INLINE Acc get_scd_expand_##Acc##_incr(int enable, int& position) { \
    return get_scd_expand_##Acc(enable, position++);                          \
  }                                                                           \
  TILESIM_INLINE Acc get_scd_expand_##Acc(int position) {                     \
    return get_scd_expand_##Acc(1, position);                                 \
  }                                                                           \
  TILESIM_INLINE Acc get_scd_expand_##Acc##_incr(int& position) {             \
    return get_scd_expand_##Acc##_incr(1, position);                          \
  }
// NOLINTEND(bugprone-macro-parentheses)
TILESIM_ACCUMULATORS_1024(TILESIM_EXPAND)
TILESIM_ACCUMULATORS_2048(TILESIM_EXPAND)
#undef TILESIM_EXPAND

// The older names.
TILESIM_HALVES(get_scd, v32acc32)
TILESIM_HALVES(getl_scd, v16acc64)
TILESIM_INLINE v16acc32 get_scd(int enable = 1) { return get_scd_v16acc32(enable); }
TILESIM_INLINE v8acc64 getl_scd(int enable = 1) { return get_scd_v8acc64(enable); }
TILESIM_INLINE v16accfloat getf_scd(int enable = 1) { return get_scd_v16accfloat(enable); }
#endif
#undef TILESIM_HALVES
#undef TILESIM_PLACED
