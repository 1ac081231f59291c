#pragma once

#include "isa/aie/architecture.hpp"
#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::jit {

/// Marks as a surprise each store of lanes that are undefined on every path to it, and each call of
/// the API that breaks a rule which its code assumes. tilesim reads such lanes as zeros, and a
/// device as whatever a register held.
void mark_undefined_lanes(llvm::Function& function, aie::Architecture target);

}  // namespace tilesim::jit
