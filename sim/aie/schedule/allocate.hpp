#pragma once

#include <span>

#include "sim/aie/schedule/dependences.hpp"

// Register allocation, a block at a time.
namespace tilesim::schedule {

/// Spills what does not fit, in the block's present order. Returns the bytes of stack that takes.
unsigned spill(MachineBlock& block, std::initializer_list<File> files, aie::Architecture target);

/// Hands out vectors and accumulators in turn, and returns the orderings that sharing them brings.
Edges share_registers(const MachineBlock& block, aie::Architecture target);

/// Whether a loop's values fit the files when its iterations start `ii` bundles apart.
bool fits_registers(const MachineBlock& block, aie::Architecture target,
                    std::span<const int> cycles, int ii);

/// The moves that a trip needs to save values that the next trip would overwrite before their use.
unsigned stage_copies(const MachineBlock& block, std::span<const int> cycles, int ii);

}  // namespace tilesim::schedule
