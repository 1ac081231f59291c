#pragma once

#include <string>
#include <vector>

#include "sim/source_location.hpp"

#include "isa/aie/architecture.hpp"

namespace llvm {
class Module;
}

namespace tilesim::compile {

/// A loop pragma of the user's that the optimiser could not honour.
struct FailedPragma {
  SourceLocation loop;
  std::string message;  ///< LLVM's own, as -Wpass-failed prints it.
};

/// LLVM's -O2 pipeline, with Peano's costs and without the vectorisers.
std::vector<FailedPragma> optimise(llvm::Module& module, aie::Architecture target);

}  // namespace tilesim::compile
