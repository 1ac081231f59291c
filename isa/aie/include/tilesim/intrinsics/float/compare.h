// Comparing f32 vectors. No instruction does, so Peano subtracts, narrows the difference to bf16
// under the current rounding mode, and compares that with zero.
#pragma once

#include "accumulate.h"
#include "convert.h"

namespace tilesim::floating {

TILESIM_INLINE v32bfloat16 difference(v16float a, v16float b) {
  // No mode changes a sign, so this narrowing is no case of default-rounding.
  const v16accfloat wide = ::sub((v16accfloat)a, (v16accfloat)b);
  return ::concat(op::to_bf16_limb<v16bfloat16>(wide), v16bfloat16{});
}

}  // namespace tilesim::floating

TILESIM_INLINE unsigned lt(v16float a, v16float b) {
  return tilesim::marker::emulated_f32(lt(tilesim::floating::difference(a, b), v32bfloat16{}));
}
TILESIM_INLINE unsigned gt(v16float a, v16float b) {
  return tilesim::marker::emulated_f32(gt(tilesim::floating::difference(a, b), v32bfloat16{}));
}
TILESIM_INLINE unsigned ge(v16float a, v16float b) {
  const unsigned lanes = ge(tilesim::floating::difference(a, b), v32bfloat16{});
  return tilesim::marker::emulated_f32(lanes & 0xFFFF);
}

TILESIM_INLINE v16float max_lt(v16float a, v16float b, unsigned& mask) {
  mask = lt(a, b);
  return sel(a, b, mask);
}
TILESIM_INLINE v16float min_ge(v16float a, v16float b, unsigned& mask) {
  mask = ge(a, b);
  return sel(a, b, mask);
}
TILESIM_INLINE v16float max(v16float a, v16float b) { return sel(a, b, lt(a, b)); }
TILESIM_INLINE v16float min(v16float a, v16float b) { return sel(a, b, ge(a, b)); }

TILESIM_INLINE v16float abs(v16float a) {
#if __AIE_ARCH__ == 20
  // Peano takes the integer absolute value of the bits, which makes -1.0f into 4.0f.
  return (v16float)abs((v16int32)a);
#else
  return (v16float)band((v16uint32)a, broadcast_u32(0x7FFFFFFF));
#endif
}
