// The table of machine operations. From each row the guest declares tilesim::op::name, and the host
// makes Opcode::name and declares the function that computes it, aie::op::name.
//
//   OPERATION(name, effect, flow, issue on AIE2, issue on AIE2P, traits, (operands))
//
// isa/aie/operation.hpp explains the columns, and operation.cpp names the common ways to issue.
// Slots and latencies follow the itineraries of Xilinx/llvm-aie.

#include "float.inc"
#include "integer.inc"
#include "sparse.inc"
#include "streams.inc"
