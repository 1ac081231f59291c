#pragma once

#include <span>

#include "sim/aie/schedule/dependences.hpp"

namespace tilesim::schedule {

/// The cycle of each instruction, when each goes into the earliest bundle that its operands and
/// slots allow, longest chain first. None issues before its `release`. Carried edges are ignored.
std::vector<int> list_schedule(const MachineBlock& block, const Edges& edges,
                               std::vector<int> release);

/// The bundles up to the last instruction, and its delay slots.
int length_of(const MachineBlock& block, std::span<const int> cycles);

}  // namespace tilesim::schedule
