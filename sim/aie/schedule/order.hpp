#pragma once

#include "sim/aie/schedule/dependences.hpp"

// Orders in which a block can meet the register allocator.
namespace tilesim::schedule {

/// Keeps the order of the source, but moves each load down to its first reader.
void sink_loads(MachineBlock& block, Aliasing& aliasing);

/// Takes the order of a schedule that has all the registers it wants, with nothing issued early.
void follow_schedule(MachineBlock& block, const Edges& edges);

}  // namespace tilesim::schedule
