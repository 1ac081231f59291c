#pragma once

#include "sim/aie/jit/runtime/image.hpp"
#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::jit {

/// A tally is the clock, or a counter of the profile.
void add_to_tally(llvm::IRBuilderBase& builder, llvm::Value* tally, llvm::Value* amount);
/// What an instruction adds, if it is the store that `add_to_tally` ends with.
llvm::Value* amount_tallied(const llvm::Instruction& instruction);

/// Marks a load that reads a tally for any other purpose.
llvm::Value* as_tally(llvm::Instruction* load);
/// True of such a load, and of a call that may look at the time or end the run.
bool may_read_tallies(const llvm::Instruction& instruction, const Image& image);

/// Sums a block's additions to each tally, and puts them off until something could read it. Each
/// would otherwise wait for the one before, and keep apart the operations on either side.
void merge_tallies(llvm::Module& module, const Image& image);

}  // namespace tilesim::jit
