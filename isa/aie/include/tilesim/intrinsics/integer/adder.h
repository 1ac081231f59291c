// The vector adder: sums, logic, extremes and comparisons on 512-bit vectors.
#pragma once

#include "broadcast.h"

// NOLINTBEGIN(bugprone-macro-parentheses)

// An instruction that gives a vector and a mask, with the sign given or taken from the type.
#define TILESIM_WITH_MASK(V, Mask, name, vector, comparison) \
  TILESIM_INLINE V name(V a, V b, bool sign, Mask& mask) {   \
    mask = tilesim::op::comparison<Mask>(a, b, int{sign});   \
    return vector;                                           \
  }                                                          \
  TILESIM_INLINE V name(V a, V b, Mask& mask) {              \
    return name(a, b, tilesim::has_signed_lanes<V>, mask);   \
  }

#define TILESIM_BY_SIGN(V, Result, name, row, ...)                                 \
  TILESIM_INLINE Result name(V a, V b, bool sign = tilesim::has_signed_lanes<V>) { \
    return tilesim::op::row<Result>(__VA_ARGS__, int{sign});                       \
  }

// Sums are taken on Unsigned, where they may wrap.
#define TILESIM_ADDER(V, Unsigned, Mask)                                                \
  TILESIM_INLINE V add(V a, V b) { return (V)((Unsigned)a + (Unsigned)b); }             \
  TILESIM_INLINE V sub(V a, V b) { return (V)((Unsigned)a - (Unsigned)b); }             \
  TILESIM_INLINE V neg(V a) { return sub(V{}, a); }                                     \
  TILESIM_INLINE V addsub(V a, V b, Mask subtract) {                                    \
    return tilesim::op::add_or_sub<V>(a, b, subtract);                                  \
  }                                                                                     \
  TILESIM_INLINE V abs(V a, bool sign) { return tilesim::op::abs<V>(a, int{sign}); }    \
  TILESIM_INLINE V abs(V a) { return tilesim::has_signed_lanes<V> ? abs(a, true) : a; } \
  TILESIM_BY_SIGN(V, V, min, min, a, b)                                                 \
  TILESIM_BY_SIGN(V, V, max, max, a, b)                                                 \
  TILESIM_BY_SIGN(V, V, maxdiff, maxdiff, a, b)                                         \
  TILESIM_BY_SIGN(V, Mask, lt, lt, a, b)                                                \
  TILESIM_BY_SIGN(V, Mask, ge, ge, a, b)                                                \
  TILESIM_BY_SIGN(V, Mask, gt, lt, b, a)                                                \
  TILESIM_BY_SIGN(V, Mask, le, ge, b, a)                                                \
  TILESIM_INLINE Mask ltz(V a, bool sign = tilesim::has_signed_lanes<V>) {              \
    return sign ? lt(a, V{}, true) : 0;                                                 \
  }                                                                                     \
  TILESIM_INLINE Mask gtz(V a, bool sign = tilesim::has_signed_lanes<V>) {              \
    return gt(a, V{}, sign);                                                            \
  }                                                                                     \
  TILESIM_INLINE Mask eqz(V a) { return tilesim::op::eqz<Mask>(a); }                    \
  TILESIM_INLINE Mask eq(V a, V b) { return eqz(sub(a, b)); }                           \
  TILESIM_INLINE Mask ne(V a, V b) { return ~eq(a, b); }                                \
  TILESIM_WITH_MASK(V, Mask, sub_lt, sub(a, b), lt_too)                                 \
  TILESIM_WITH_MASK(V, Mask, sub_ge, sub(a, b), ge_too)                                 \
  TILESIM_WITH_MASK(V, Mask, min_ge, min(a, b, sign), ge_too)                           \
  TILESIM_WITH_MASK(V, Mask, max_lt, max(a, b, sign), lt_too)                           \
  TILESIM_WITH_MASK(V, Mask, maxdiff_lt, maxdiff(a, b, sign), lt_too)                   \
  TILESIM_INLINE V abs_gtz(V a, bool sign, Mask& mask) {                                \
    mask = tilesim::op::lt_too<Mask>(V{}, a, int{sign});                                \
    return abs(a, sign);                                                                \
  }                                                                                     \
  TILESIM_INLINE V abs_gtz(V a, Mask& mask) {                                           \
    return abs_gtz(a, tilesim::has_signed_lanes<V>, mask);                              \
  }                                                                                     \
  TILESIM_INLINE V neg_gtz(V a, Mask& mask) {                                           \
    mask = tilesim::op::lt_too<Mask>(V{}, a, 1);                                        \
    return neg(a);                                                                      \
  }                                                                                     \
  TILESIM_INLINE V bneg_ltz(V a, bool sign, Mask& mask) {                               \
    mask = sign ? tilesim::op::lt_too<Mask>(a, V{}, 1) : 0;                             \
    return tilesim::op::bneg<V>(a);                                                     \
  }                                                                                     \
  TILESIM_INLINE V bneg_ltz(V a, Mask& mask) {                                          \
    return bneg_ltz(a, tilesim::has_signed_lanes<V>, mask);                             \
  }

// There is no exclusive or, so Peano's takes five instructions.
#define TILESIM_LOGIC(V, Bits)                                       \
  TILESIM_INLINE V band(V a, V b) { return (V)((Bits)a & (Bits)b); } \
  TILESIM_INLINE V bor(V a, V b) { return (V)((Bits)a | (Bits)b); }  \
  TILESIM_INLINE V bneg(V a) { return tilesim::op::bneg<V>(a); }     \
  TILESIM_INLINE V bxor(V a, V b) { return bor(band(a, bneg(b)), band(bneg(a), b)); }

#define TILESIM_BOTH_SIGNS(Signed, Unsigned, Mask) \
  TILESIM_ADDER(Signed, Unsigned, Mask)            \
  TILESIM_ADDER(Unsigned, Unsigned, Mask)          \
  TILESIM_LOGIC(Signed, Signed)                    \
  TILESIM_LOGIC(Unsigned, Unsigned)
// NOLINTEND(bugprone-macro-parentheses)

TILESIM_BOTH_SIGNS(v64int8, v64uint8, unsigned long long)
TILESIM_BOTH_SIGNS(v32int16, v32uint16, unsigned)
TILESIM_BOTH_SIGNS(v16int32, v16uint32, unsigned)
TILESIM_LOGIC(v32bfloat16, v32uint16)
#undef TILESIM_BOTH_SIGNS
#undef TILESIM_LOGIC
#undef TILESIM_ADDER
#undef TILESIM_BY_SIGN
#undef TILESIM_WITH_MASK

TILESIM_INLINE v32bfloat16 abs(v32bfloat16 a) {
  return band(a, (v32bfloat16)broadcast_u16(0x7FFF));
}
TILESIM_INLINE v32bfloat16 min(v32bfloat16 a, v32bfloat16 b) {
  return tilesim::op::min_bf16<v32bfloat16>(a, b);
}
TILESIM_INLINE v32bfloat16 max(v32bfloat16 a, v32bfloat16 b) {
  return tilesim::op::max_bf16<v32bfloat16>(a, b);
}
TILESIM_INLINE v32bfloat16 min_ge(v32bfloat16 a, v32bfloat16 b, unsigned& mask) {
  mask = tilesim::op::ge_bf16_too<unsigned>(a, b);
  return min(a, b);
}
TILESIM_INLINE v32bfloat16 max_lt(v32bfloat16 a, v32bfloat16 b, unsigned& mask) {
  mask = tilesim::op::lt_bf16_too<unsigned>(a, b);
  return max(a, b);
}

TILESIM_INLINE unsigned lt(v32bfloat16 a, v32bfloat16 b) {
  return tilesim::op::lt_bf16<unsigned>(a, b);
}
TILESIM_INLINE unsigned ge(v32bfloat16 a, v32bfloat16 b) {
  return tilesim::op::ge_bf16<unsigned>(a, b);
}
TILESIM_INLINE unsigned gt(v32bfloat16 a, v32bfloat16 b) { return lt(b, a); }
TILESIM_INLINE unsigned le(v32bfloat16 a, v32bfloat16 b) { return ge(b, a); }
TILESIM_INLINE unsigned eq(v32bfloat16 a, v32bfloat16 b) { return le(a, b) & ge(a, b); }
TILESIM_INLINE unsigned ne(v32bfloat16 a, v32bfloat16 b) { return lt(a, b) | gt(a, b); }
// -0 is below +0 and is not zero here.
TILESIM_INLINE unsigned ltz(v32bfloat16 a) { return lt(a, (v32bfloat16)broadcast_u16(0x8000)); }
TILESIM_INLINE unsigned gtz(v32bfloat16 a) { return gt(a, v32bfloat16{}); }
TILESIM_INLINE unsigned eqz(v32bfloat16 a) { return eqz((v32uint16)a); }
