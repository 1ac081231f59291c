#pragma once

#include "sim/aie/design/run/lowered_design.hpp"
#include "sim/aie/design/shipped/command_list.hpp"

namespace tilesim::design {

/// Reads a configuration back into the design that would give it: its routes, locks, chains,
/// buffers and FIFOs. Only reports and findings use that. Returns what can be told of its cores.
std::vector<CoreFunction> recover(const CommandList& configuration, Design& design,
                                  MachinePrograms& programs);

}  // namespace tilesim::design
