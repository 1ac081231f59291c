#pragma once

#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::compile {

/// Has the caller copy each struct that it passes by value. Left to LLVM, that copy forgets its
/// alignment, and a vector in it would escape the truncation that Peano's load of it has.
void copy_by_value_arguments(llvm::Function& function);

}  // namespace tilesim::compile
