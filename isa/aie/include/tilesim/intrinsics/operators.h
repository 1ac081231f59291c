// What `+` and `-` mean on accumulators. C++ cannot overload them for a built-in type, so
// The front end's accumulator_operators.cpp puts in the calls. Peano's clang has these three widths
// alone, and picks AIE2's instructions for them on either target, so AIE2P has no operators.
#pragma once

#include "float/accumulate.h"

#if __AIE_ARCH__ == 20

// NOLINTBEGIN(bugprone-reserved-identifier)
#define TILESIM_OPERATORS(Acc)                                          \
  TILESIM_INLINE Acc __tilesim_plus(Acc a, Acc b) { return add(a, b); } \
  TILESIM_INLINE Acc __tilesim_minus(Acc a, Acc b) { return sub(a, b); }
TILESIM_OPERATORS(v32acc32)
TILESIM_OPERATORS(v16acc64)
TILESIM_OPERATORS(v16accfloat)
#undef TILESIM_OPERATORS
// NOLINTEND(bugprone-reserved-identifier)

#endif
