// Conversions with bfloat16.
#pragma once

#include "../integer.h"

#define TILESIM_CONVERSIONS(n)                                            \
  TILESIM_INLINE v##n##bfloat16 to_v##n##bfloat16(v##n##accfloat a) {     \
    return tilesim::op::to_bf16<v##n##bfloat16>(a);                       \
  }                                                                       \
  TILESIM_INLINE v##n##bfloat16 srs_to_v##n##bfloat16(v##n##accfloat a) { \
    return to_v##n##bfloat16(a);                                          \
  }                                                                       \
  TILESIM_INLINE v##n##accfloat ups_to_v##n##accfloat(v##n##bfloat16 a) { \
    return tilesim::op::from_bf16<v##n##accfloat>(a);                     \
  }                                                                       \
  TILESIM_INLINE v##n##accfloat ups(v##n##bfloat16 a) { return ups_to_v##n##accfloat(a); }

TILESIM_CONVERSIONS(16)
#if __AIE_ARCH__ == 21
TILESIM_CONVERSIONS(32)
#else
TILESIM_INLINE v16bfloat16 srs(v16accfloat a) { return to_v16bfloat16(a); }
TILESIM_INLINE v32bfloat16 to_v32bfloat16(v32accfloat a) {
  return concat(srs(extract_v16accfloat(a, 0)), srs(extract_v16accfloat(a, 1)));
}
TILESIM_INLINE v32accfloat ups_to_v32accfloat(v32bfloat16 a) {
  return concat(ups(extract_v16bfloat16(a, 0)), ups(extract_v16bfloat16(a, 1)));
}
#endif
#undef TILESIM_CONVERSIONS

/// floor(a * 2^shift)
TILESIM_INLINE v16int32 bfloat16_to_int(v16bfloat16 a, int shift) {
  return tilesim::op::floor_bf16<v16int32>(a, shift);
}
