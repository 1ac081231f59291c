// Everything that Peano declares before the first line of a kernel.
#pragma once

#include "complex_types.h"
#include "dialect.h"
#include "machine.h"
#include "resources.h"
#include "types.h"
#include "unmodelled.h"

// Order matters: the float intrinsics build on the integer ones.
#include "intrinsics/integer.h"

#include "intrinsics/float.h"
#include "intrinsics/sparse.h"

// The version of AMD's machine model that Peano's intrinsics follow. aie_api chooses by it.
// NOLINTBEGIN(bugprone-reserved-identifier)
#if __AIE_ARCH__ == 20
#define __AIE_MODEL_VERSION__ 10500
#else
#define __AIE_MODEL_VERSION__ 11500
#endif
// NOLINTEND(bugprone-reserved-identifier)

TILESIM_INLINE void event0() { tilesim::marker::event(0); }
TILESIM_INLINE void event1() { tilesim::marker::event(1); }
TILESIM_INLINE void event_warning() { tilesim::marker::event(2); }
TILESIM_INLINE void event_error() { tilesim::marker::event(3); }

extern "C" int printf(const char* __restrict format, ...);
