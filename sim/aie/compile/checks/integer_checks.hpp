#pragma once

#include "sim/clang/llvm_fwd.hpp"

// Checks of integer operations that depend on what a result is for. They read the optimised IR, so
// they hold under AMD's headers as under ours.
namespace tilesim::compile {

/// Marks as surprises a lane that wraps where it was meant to fit, and a table index that rounds
/// up.
void mark_integer_surprises(llvm::Function& function);

/// True of a narrowing, unless a library routine saturates it on purpose in the middle of its work.
bool counts_clamps(const llvm::CallInst& narrowing);

}  // namespace tilesim::compile
