#pragma once

#include <span>

#include "sim/aie/schedule/dependences.hpp"

// Register allocation, a block at a time.
namespace tilesim::schedule {

/// Spills what does not fit, in the block's present order. Returns the bytes of stack that takes.
unsigned spill(MachineBlock& block, std::initializer_list<File> files, aie::Architecture target);

/// Assigns vector and accumulator registers round-robin. Returns the anti-dependences that result.
Edges share_registers(const MachineBlock& block, aie::Architecture target);

/// Whether a loop's values fit the files when its iterations start `ii` bundles apart.
bool fits_registers(const MachineBlock& block, aie::Architecture target,
                    std::span<const int> cycles, int ii);

/// How many moves a trip needs, to keep values that live longer than the II from being overwritten.
unsigned stage_copies(const MachineBlock& block, std::span<const int> cycles, int ii);

}  // namespace tilesim::schedule
