#pragma once

#include "sim/schedule/instruction.hpp"

namespace tilesim::schedule {

/// Drops what nothing reads, such as the unused half of a wide load. Then joins each load to the
/// widening that alone reads it, and each narrowing to the store that alone reads it.
void fuse(MachineBlock& block, aie::Architecture target);

}  // namespace tilesim::schedule
