#pragma once

#include "sim/aie/design/lower/sequence/step.hpp"

namespace tilesim::design {

/// Runs the module's sequence on these arguments, loops and calls and all, into `lowering.stream`.
void interpret(Lowering& lowering, std::span<const std::int64_t> scalars);

}  // namespace tilesim::design
