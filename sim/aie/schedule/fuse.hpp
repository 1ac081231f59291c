#pragma once

#include "sim/aie/schedule/instruction.hpp"

namespace tilesim::schedule {

/// Drops what nothing reads, such as the unused half of a wide load. Then joins each load to the
/// widening that alone reads it, each narrowing to its stores, and each broadcast to its shuffle.
void fuse(MachineBlock& block, aie::Architecture target);

}  // namespace tilesim::schedule
