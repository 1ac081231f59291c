#pragma once

#include <vector>

#include "sim/source_location.hpp"

namespace llvm {
class Function;
}

namespace tilesim::compile {

/// Makes each line of an unoptimised function say when it runs, by its index in `lines`.
void mark_lines(llvm::Function& function, std::vector<SourceLocation>& lines);

}  // namespace tilesim::compile
