#pragma once

#include <vector>

#include "sim/clang/llvm_fwd.hpp"
#include "sim/source_location.hpp"

namespace tilesim::compile {

/// In each block of an unoptimised function, the first instruction of each line.
std::vector<std::pair<llvm::Instruction*, SourceLocation>> line_starts(llvm::Function& function);

}  // namespace tilesim::compile
