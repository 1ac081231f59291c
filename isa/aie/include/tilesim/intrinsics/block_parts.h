// The mantissas and exponents of a pair of bfp16 vectors, and half of one vector's mantissas.
#pragma once

#include "float.h"

#if __AIE_ARCH__ == 21

// An exponent here is a word of four, so a pair has four.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TILESIM_BLOCK_PARTS(Block, Pair)                                                  \
  TILESIM_INLINE v32int8 extract_v32int8(Block from, int half) {                          \
    return extract_v32int8(extract_data(from), half);                                     \
  }                                                                                       \
  TILESIM_INLINE v64int8 extract_v64int8(Pair from, int half) {                           \
    return extract_data(extract_##Block(from, half != 0));                                \
  }                                                                                       \
  TILESIM_INLINE Pair insert(Pair into, int half, v64int8 mantissas) {                    \
    return insert(into, half != 0, insert(extract_##Block(into, half != 0), mantissas));  \
  }                                                                                       \
  TILESIM_INLINE int extract_exponent(Pair from, int index) {                             \
    const int word = tilesim::index_or_last(4, index);                                    \
    return extract_exponent(extract_##Block(from, word / 2), word % 2);                   \
  }                                                                                       \
  TILESIM_INLINE Pair insert(Pair into, int index, int exponents) {                       \
    const bool half = index >= 2;                                                         \
    return insert(into, half, insert(extract_##Block(into, half), index & 1, exponents)); \
  }
// NOLINTEND(bugprone-macro-parentheses)
TILESIM_BLOCK_PARTS(v64bfp16ebs8, v128bfp16ebs8)
TILESIM_BLOCK_PARTS(v64bfp16ebs16, v128bfp16ebs16)
#undef TILESIM_BLOCK_PARTS

#endif
