#pragma once

#include "sim/aie/design/mlir/syntax.hpp"

namespace tilesim::design {

/// Gives an operation the one spelling that its reader knows, where older releases of mlir-aie,
/// IREE's copy of its dialect or MLIR itself have others.
void respell(Op& op);

}  // namespace tilesim::design
