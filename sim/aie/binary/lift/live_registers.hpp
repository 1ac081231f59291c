#pragma once

#include "sim/aie/jit/runtime/image.hpp"
#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::binary {

/// Sets the live lanes of each operation in the functions that the gateway calls. Compiled code
/// runs narrow vectors in wide registers, and the stale values beside them must raise no finding.
/// That trusts the guesses of Execution::specialise, so each operation is also told how many lanes
/// it must compute in case they are wrong.
void mark_live_lanes(llvm::Function& gateway, jit::Image& image);

}  // namespace tilesim::binary
