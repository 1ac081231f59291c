// The table of machine operations. The guest declares a function per row, and the host executes
// and schedules from the same rows. isa/aie/operation.hpp explains the columns:
//
//   OPERATION(name, lane function, effect, flow, on AIE2, on AIE2P)
//
// Slots and latencies follow the itineraries of Xilinx/llvm-aie.

#include "float.inc"
#include "integer.inc"
#include "sparse.inc"
