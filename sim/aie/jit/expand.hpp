#pragma once

#include "sim/aie/jit/runtime/image.hpp"

namespace llvm {
class Module;
}

namespace tilesim::jit {

/// Baseline code asks the Machine for every access and operation, so it is soon made. Optimised
/// code has shortcuts inline. Both give the same words, cycles and findings.
enum class Tier { baseline, optimised };

/// Gives the placeholders in an image's module their code.
void expand(llvm::Module& module, const Image& image, Tier tier);

}  // namespace tilesim::jit
