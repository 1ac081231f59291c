#pragma once

namespace llvm {
class Module;
}

namespace tilesim::compile {

/// LLVM's -O2 pipeline, with Peano's costs and without the vectorisers.
void optimise(llvm::Module& module);

}  // namespace tilesim::compile
