#pragma once

#include "sim/aie/schedule/instruction.hpp"

namespace tilesim::schedule {

/// Deletes dead code, such as the unused half of a wide load. Then joins the pairs that the machine
/// does in one instruction: a load and a widening, a narrowing and a store, a broadcast and a
/// shuffle, and a multiply and an add.
void fuse(MachineBlock& block, aie::Architecture target);

}  // namespace tilesim::schedule
