#pragma once

#include "native.h"

/// Leading zeros or, of a signed number, leading bits that equal its sign.
TILESIM_INLINE unsigned clb(unsigned x) { return __builtin_clzg(x, 32); }
TILESIM_INLINE unsigned clb(unsigned long long x) { return __builtin_clzg(x, 64); }
TILESIM_INLINE unsigned clb(int x) { return clb(static_cast<unsigned>(x < 0 ? ~x : x)); }
TILESIM_INLINE unsigned clb(long long x) {
  return clb(static_cast<unsigned long long>(x < 0 ? ~x : x));
}

#define TILESIM_SELECT(T) \
  TILESIM_INLINE T select(bool first, T a, T b) { return first ? a : b; }
TILESIM_SELECT(char)
TILESIM_SELECT(uint8)
TILESIM_SELECT(int16)
TILESIM_SELECT(uint16)
TILESIM_SELECT(int32)
TILESIM_SELECT(uint32)
TILESIM_SELECT(long)
TILESIM_SELECT(unsigned long)
TILESIM_SELECT(void*)
#undef TILESIM_SELECT

// NOLINTBEGIN(bugprone-reserved-identifier)
#if __AIE_ARCH__ == 21
TILESIM_INLINE void __builtin_aie2p_sched_barrier() { tilesim::op::schedule_barrier(); }
#else
TILESIM_INLINE void __builtin_aiev2_sched_barrier() { tilesim::op::schedule_barrier(); }
#endif
// NOLINTEND(bugprone-reserved-identifier)

#if __AIE_ARCH__ == 21
TILESIM_INLINE unsigned population_count(unsigned x) { return __builtin_popcount(x); }
TILESIM_INLINE unsigned population_count(int x) { return __builtin_popcount(x); }
#endif
