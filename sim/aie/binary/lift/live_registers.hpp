#pragma once

#include "sim/aie/jit/runtime/image.hpp"
#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::binary {

/// Sets the live lanes of each operation in the functions that the gateway calls. Compiled code
/// runs narrow vectors in wide registers, and the stale values beside them must raise no finding.
/// It trusts the guesses of Execution::specialise, so it may only decide findings, and never words.
void mark_live_lanes(const llvm::Function& gateway, jit::Image& image);

}  // namespace tilesim::binary
