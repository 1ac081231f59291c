// Peano's integer and data-movement intrinsics.
#pragma once

#include "integer/accumulators.h"
#include "integer/adder.h"
#include "integer/addressing.h"
#include "integer/broadcast.h"
#include "integer/modes.h"
#include "integer/multiply.h"
#include "integer/parts.h"
#include "integer/permute.h"
#include "integer/resize.h"
#include "integer/scalar.h"
#include "integer/scalar_parts.h"
#include "integer/tile.h"
