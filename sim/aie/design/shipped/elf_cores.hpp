#pragma once

#include "sim/aie/design/run/lowered_design.hpp"

namespace tilesim::design {

/// Reads the executable of each core that is only an `elf_file`, and gives it its `loading`.
std::vector<CoreFunction> load_elf_cores(Design& design, const DesignRequest& request,
                                         MachinePrograms& programs);

/// What can be told of a core that runs this machine code: which of the design's locks it releases.
CoreFunction describe_core(const Design& design, TileId tile, const binary::CoreImage& image);

}  // namespace tilesim::design
