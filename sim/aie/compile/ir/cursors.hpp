#pragma once

#include "sim/clang/llvm_fwd.hpp"

// Where one pointer reads a buffer and another writes it in step, stock LLVM merges the two and
// Peano does not (shouldMergeCongruentIVs). Its pipeliner needs to know that there were two.
namespace tilesim::compile {

/// Marks each store whose pointer is an induction variable that only stores use.
void mark_store_cursors(llvm::Function& function);

bool has_own_cursor(const llvm::Instruction& store);

}  // namespace tilesim::compile
