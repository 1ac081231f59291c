#pragma once

#include "sim/aie/schedule/liveness.hpp"

namespace tilesim::schedule {

/// The first part of each value's register, if it has one in the file.
using Homes = std::vector<std::optional<int>>;

/// Gives the values of one file their registers, as Peano's allocator and its renaming in loops do.
Homes assign_registers(const MachineBlock& block, const std::vector<LiveRange>& ranges, File file);

}  // namespace tilesim::schedule
