// Everything that Peano declares before the first line of a kernel.
#pragma once

#include "complex_types.h"
#include "defines.h"
#include "dialect.h"
#include "machine.h"
#include "resources.h"
#include "types.h"
#include "unmodelled.h"

// Order matters: the float intrinsics build on the integer ones.
#include "intrinsics/integer.h"

#include "intrinsics/float.h"
#include "intrinsics/sparse.h"

#include "intrinsics/block_parts.h"
#include "intrinsics/compatibility.h"
#include "intrinsics/compressed.h"
#include "intrinsics/sparse_parts.h"

TILESIM_INLINE void event0() { tilesim::marker::event(0); }
TILESIM_INLINE void event1() { tilesim::marker::event(1); }
TILESIM_INLINE void event_warning() { tilesim::marker::event(2); }
TILESIM_INLINE void event_error() { tilesim::marker::event(3); }

extern "C" int printf(const char* __restrict format, ...);
