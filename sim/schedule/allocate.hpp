#pragma once

#include <span>

#include "sim/schedule/dependences.hpp"

// Register allocation of the vector and accumulator files, a block at a time. Scalar registers are
// taken to suffice.
namespace tilesim::schedule {

/// Spills what does not fit, in the block's present order. Returns the bytes of stack that takes.
unsigned spill(MachineBlock& block, aie::Architecture target);

/// Hands out registers in turn, and returns the orderings that sharing them brings.
Edges share_registers(const MachineBlock& block, aie::Architecture target);

/// Whether a loop's values fit the files when its iterations start `ii` bundles apart.
bool fits_registers(const MachineBlock& block, aie::Architecture target,
                    std::span<const int> cycles, int ii);

}  // namespace tilesim::schedule
