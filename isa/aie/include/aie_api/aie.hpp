// The interface of AMD's AIE API (Xilinx/aie_api) on AIE2 and AIE2P. Each function
// issues the machine operations that AMD's does, in their order, which decides float bits and
// cycles.
#pragma once

// Kernels count on AMD's header to bring these in.
#include <algorithm>
#include <array>
#include <cassert>
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "add.hpp"
#include "arithmetic.hpp"
#include "bitwise.hpp"
#include "interleave.hpp"
#include "iterator.hpp"
#include "limits.hpp"
#include "memory.hpp"
#include "operators.hpp"
#include "reduce.hpp"
#include "span.hpp"
#include "sync.hpp"
#include "tensor_stream.hpp"
#include "tile.hpp"
#include "transpose.hpp"
