#pragma once

#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::compile {

/// Marks as a surprise each sum that outgrows an acc32. It reads the optimised IR.
void mark_accumulator_overflows(llvm::Function& function);

}  // namespace tilesim::compile
