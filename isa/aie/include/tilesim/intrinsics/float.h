// Peano's intrinsics for floats, complex numbers, block floats, table gathers and FIFO streams.
#pragma once

#include "complex.h"
#include "float/accumulate.h"
#include "float/compare.h"
#include "float/convert.h"
#include "float/gather.h"
#include "operators.h"

#if __AIE_ARCH__ == 20
#include "float/f32_aie2.h"
#else
#include "float/block.h"
#include "float/elementary.h"
#include "float/f32_aie2p.h"
#include "float/fifo.h"
#endif
