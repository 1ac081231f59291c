// bfp16 on AIE2P: conversion, the pieces of a vector, and the matrix multiply.
#pragma once

#include "accumulate.h"

namespace tilesim::floating {

template <class Block>
TILESIM_INLINE Block to_blocks(v64accfloat a, unsigned size) {
  return {op::to_bfp16<v64int8>(a, size), op::to_bfp16_exponents<v8int8>(a, size)};
}

struct BlockMatrix {
  using Acc = v64accfloat;

  template <class... Accs>
  static TILESIM_INLINE Acc run(v64bfp16ebs8 a, v64bfp16ebs8 b, unsigned control, Accs... accs) {
    return issue(a, v64int8{b.mantissa}, v8int8{b.exponent}, control, accs...);
  }
  template <class... Accs>
  static TILESIM_INLINE Acc run(v64bfp16ebs8 a, v128bfp16ebs8 b, unsigned control, Accs... accs) {
    return issue(a, joined(b.mantissaX0, b.mantissaX1), joined(b.exponentE0, b.exponentE1), control,
                 accs...);
  }

 private:
  template <class V, class E, class... Accs>
  static TILESIM_INLINE Acc issue(v64bfp16ebs8 a, V b, E b_exponents, unsigned control,
                                  Accs... accs) {
    if constexpr (sizeof...(accs) == 0)
      return op::mul_bfp16<Acc>(a.mantissa, a.exponent, b, b_exponents, control);
    else if constexpr (sizeof...(accs) == 1)
      return op::mac_bfp16<Acc>(a.mantissa, a.exponent, b, b_exponents, accs..., control);
    else
      return op::addmac_bfp16<Acc>(a.mantissa, a.exponent, b, b_exponents, accs..., control);
  }
};

TILESIM_INLINE unsigned mantissa_signs(bool a_is_signed, bool b_is_signed) {
  return (a_is_signed ? 0 : unsigned_a) | (b_is_signed ? 0 : unsigned_b);
}

}  // namespace tilesim::floating

// Shuffle modes for the exponents, to be ORed with a mode for the mantissas.
#define T64_1x2_lo 0x000
#define T64_1x2_hi 0x100
#define T32_2x2_lo 0x200
#define T32_2x2_hi 0x300
#define T16_4x2_lo 0x400
#define T16_4x2_hi 0x500
#define T8_8x2_lo 0x600
#define T8_8x2_hi 0x700
#define T16_2x4_lo 0x800
#define T16_2x4_hi 0x900
#define T8_2x8_lo 0xA00
#define T8_2x8_hi 0xB00

// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off
#define TILESIM_CONVERSION_UNDER_MODE(Block, From)                                                 \
  TILESIM_INLINE Block to_##Block##_conf(From a, unsigned rounding) {                              \
    const tilesim::ScopedRounding scope(rounding);                                                 \
    return to_##Block(a);                                                                          \
  }

#define TILESIM_BLOCK_TYPE(Block, Pair, size)                                                      \
  TILESIM_INLINE Block to_##Block(v64accfloat a) {                                                 \
    return tilesim::floating::to_blocks<Block>(a, size);                                           \
  }                                                                                                \
  TILESIM_INLINE Block to_##Block(v64float a) { return to_##Block((v64accfloat)a); }               \
  TILESIM_CONVERSION_UNDER_MODE(Block, v64accfloat)                                                \
  TILESIM_CONVERSION_UNDER_MODE(Block, v64float)                                                   \
  TILESIM_INLINE Block undef_##Block() { return {}; }                                              \
  TILESIM_INLINE Pair undef_##Pair() { return {}; }                                                \
  TILESIM_INLINE Pair concat(Block low, Block high) {                                              \
    return {low.mantissa, high.mantissa, low.exponent, high.exponent};                             \
  }                                                                                                \
  TILESIM_INLINE Block extract_##Block(Pair from, int index) {                                     \
    if (index == 0) return {from.mantissaX0, from.exponentE0};                                 \
    return {from.mantissaX1, from.exponentE1};                                                     \
  }                                                                                                \
  TILESIM_INLINE Pair insert(Pair into, int index, Block part) {                                   \
    if (index == 0) return concat(part, extract_##Block(into, 1));                             \
    return concat(extract_##Block(into, 0), part);                                                 \
  }                                                                                                \
  TILESIM_INLINE Pair set_##Pair(int index, Block part) { return insert(Pair{}, index, part); }    \
  TILESIM_INLINE Block shuffle(Block a, Block b, unsigned mode) {                                  \
    return {shuffle(a.mantissa, b.mantissa, mode & 0xFF),                                          \
            tilesim::op::shuffle_exponents<v8int8>(a.exponent, b.exponent, mode >> 8)};            \
  }                                                                                                \
  TILESIM_INLINE Block shuffle(Block a, unsigned mode) { return shuffle(a, Block{}, mode); }       \
  TILESIM_INLINE Block insert(Block into, v64int8 mantissas) { return {mantissas, into.exponent}; }\
  TILESIM_INLINE Block insert(Block into, int half, int exponents) {                               \
    v2int32 halves = (v2int32)v8int8{into.exponent};                                               \
    halves[half] = exponents;                                                                      \
    return {into.mantissa, (v8int8)halves};                                                        \
  }                                                                                                \
  TILESIM_INLINE int extract_exponent(Block from, int half) {                                      \
    return ((v2int32)v8int8{from.exponent})[half != 0];                                            \
  }                                                                                                \
  TILESIM_INLINE v64int8 extract_v64int8(Block from) { return from.mantissa; }                     \
  TILESIM_INLINE v64int8 extract_data(Block from) { return from.mantissa; }

#define TILESIM_BLOCK_MULTIPLIES(shape, B)                                                         \
  TILESIM_FLOAT_FAMILY(shape, v64accfloat, BlockMatrix, 0U, v64bfp16ebs8 a, B b)                   \
  TILESIM_FLOAT_FAMILY(shape, v64accfloat, BlockMatrix,                                            \
                       tilesim::floating::mantissa_signs(a_sign, b_sign),                          \
                       v64bfp16ebs8 a, int a_sign, B b, int b_sign)
// NOLINTEND(bugprone-macro-parentheses)

TILESIM_BLOCK_TYPE(v64bfp16ebs8, v128bfp16ebs8, 8)
TILESIM_BLOCK_TYPE(v64bfp16ebs16, v128bfp16ebs16, 16)
TILESIM_BLOCK_MULTIPLIES(8x8_8x8T, v64bfp16ebs8)
TILESIM_BLOCK_MULTIPLIES(4x8_8x16T, v128bfp16ebs8)
// clang-format on

TILESIM_INLINE v64bfp16ebs16 to_v64bfp16ebs16(v64bfp16ebs8 a) {
  return {tilesim::op::regroup_bfp16<v64int8>(a.mantissa, a.exponent),
          tilesim::op::regroup_bfp16_exponents<v8int8>(a.mantissa, a.exponent)};
}
TILESIM_CONVERSION_UNDER_MODE(v64bfp16ebs16, v64bfp16ebs8)

#undef TILESIM_CONVERSION_UNDER_MODE
#undef TILESIM_BLOCK_TYPE
#undef TILESIM_BLOCK_MULTIPLIES
