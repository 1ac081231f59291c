#pragma once

#include <string>
#include <vector>

#include "sim/run/loop_report.hpp"

#include "isa/aie/architecture.hpp"
#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::compile {

/// LLVM's -O2 pipeline, with Peano's costs and without the vectorisers.
std::vector<FailedPragma> optimise(llvm::Module& module, aie::Architecture target);

}  // namespace tilesim::compile
