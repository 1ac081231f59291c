#pragma once

#include "sim/aie/jit/runtime/image.hpp"
#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::jit {

/// Baseline code asks the Machine for every access and operation, so it is soon made. Optimised
/// code has shortcuts inline. Both give the same words, cycles and findings.
enum class Tier { baseline, optimised };

/// Replaces each placeholder for an access or an operation with that tier's code for it.
void expand(llvm::Module& module, const Image& image, Tier tier);

}  // namespace tilesim::jit
