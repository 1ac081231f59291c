// Peano's integer and data-movement intrinsics.
#pragma once

#include "integer/accumulators.h"
#include "integer/adder.h"
#include "integer/addressing.h"
#include "integer/broadcast.h"
#include "integer/cascade.h"
#include "integer/elements.h"
#include "integer/modes.h"
#include "integer/multiply.h"
#include "integer/parts.h"
#include "integer/permute.h"
#include "integer/refused.h"
#include "integer/resize.h"
#include "integer/scalar.h"
#include "integer/scalar_parts.h"
#include "integer/streams.h"
#include "integer/tile.h"
