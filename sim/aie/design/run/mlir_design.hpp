#pragma once

#include "sim/aie/design/run/lowered_design.hpp"

namespace tilesim::design {

/// Throws BadRequest or CannotBuild.
std::shared_ptr<LoweredDesign> lower_mlir(DesignRequest request);

}  // namespace tilesim::design
