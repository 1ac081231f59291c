// AIE2P's built-in functions, and its scalar conversions between float and fixed point.
#pragma once

#include "accumulate.h"

#define TILESIM_VECTOR_FUNCTION(name)                                          \
  TILESIM_INLINE v16bfloat16 name(v16accfloat a) {                             \
    return tilesim::op::name##_bf16<v16bfloat16>(a);                           \
  }                                                                            \
  TILESIM_INLINE v32bfloat16 name(v32accfloat a) {                             \
    using namespace tilesim::floating;                                         \
    return tilesim::joined(name(half<0>(a)), name(half<1>(a)));                \
  }                                                                            \
  TILESIM_INLINE v16bfloat16 name(v16float a) { return name((v16accfloat)a); } \
  TILESIM_INLINE v32bfloat16 name(v32float a) { return name((v32accfloat)a); }

TILESIM_VECTOR_FUNCTION(exp2)
TILESIM_VECTOR_FUNCTION(tanh)
#undef TILESIM_VECTOR_FUNCTION

#define TILESIM_SIX_BIT_SHIFT \
  __attribute__((diagnose_if(shift < -32 || shift > 31, "the shift must be in [-32, 31]", "error")))

/// n / 2^shift
TILESIM_INLINE float fix2float(int n, int shift = 0) TILESIM_SIX_BIT_SHIFT {
  return tilesim::op::fix_to_float<float>(n, shift);
}
/// n * 2^shift
TILESIM_INLINE int float2fix(float n, int shift = 0) TILESIM_SIX_BIT_SHIFT {
  return tilesim::op::float_to_fix<int>(n, shift);
}
#undef TILESIM_SIX_BIT_SHIFT

TILESIM_INLINE float inv(float a) { return tilesim::op::inv_f<float>(a); }
TILESIM_INLINE float invsqrt(float a) { return tilesim::op::invsqrt_f<float>(a); }
// NOLINTNEXTLINE(bugprone-reserved-identifier): the name is Peano's.
TILESIM_INLINE float _sqrtf(float a) { return tilesim::op::sqrt_f<float>(a); }

TILESIM_INLINE int inv(int a, int shift_in, int shift_out) {
  return float2fix(inv(fix2float(a, shift_in)), shift_out);
}
TILESIM_INLINE int invsqrt(int a, int shift_in, int shift_out) {
  return float2fix(invsqrt(fix2float(a, shift_in)), shift_out);
}
TILESIM_INLINE int sqrt(int a, int shift_in, int shift_out) {
  return float2fix(_sqrtf(fix2float(a, shift_in)), shift_out);
}
