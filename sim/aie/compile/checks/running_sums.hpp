#pragma once

#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::compile {

/// Marks each step of what may be a sum that is kept in bfloat16: a value that is added to, is
/// narrowed, and goes back to where it came from. That may be a loop's variable, memory or a
/// caller. It runs after `legalise`, when scalar and vector sums are the same operations.
void mark_running_sums(llvm::Function& function);

}  // namespace tilesim::compile
