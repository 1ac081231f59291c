#pragma once

#include "sim/execute/image.hpp"

namespace llvm {
class Module;
}

namespace tilesim::execute {

/// Quick code asks the Machine for every access and operation, so it is soon made. Tuned code has
/// shortcuts inline. Both give the same words, cycles and findings.
enum class Tier { quick, tuned };

/// Gives the placeholders in an image's module their code.
void expand(llvm::Module& module, const Image& image, Tier tier);

}  // namespace tilesim::execute
