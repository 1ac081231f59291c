#pragma once

#include "sim/aie/schedule/dependences.hpp"

// Two ways to order a block before register allocation. How much it spills depends on the order.
namespace tilesim::schedule {

/// Keeps the order of the source, but moves each load down to its first reader.
void sink_loads(MachineBlock& block, Aliasing& aliasing);

/// Takes the order of a bottom-up list schedule, made as if there were no limit on registers.
void follow_schedule(MachineBlock& block, const Edges& edges);

}  // namespace tilesim::schedule
