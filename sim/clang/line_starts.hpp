#pragma once

#include <vector>

#include "sim/source_location.hpp"

namespace llvm {
class Function;
class Instruction;
}  // namespace llvm

namespace tilesim::compile {

/// In each block of an unoptimised function, the first instruction of each line.
std::vector<std::pair<llvm::Instruction*, SourceLocation>> line_starts(llvm::Function& function);

}  // namespace tilesim::compile
