#pragma once

#include <string>
#include <vector>

#include "sim/clang/llvm_fwd.hpp"

// The optimiser takes the read of an uninitialised local as leave to do anything, such as dropping
// the end of an earlier loop. So such locals start out filled with a byte that it knows nothing of.
namespace tilesim::compile {

/// Takes a function as clang wrote it. Each local's marker holds the index that its name gets.
void fill_unset_locals(llvm::Function& function, std::vector<std::string>& names);

/// After optimisation. The fill of a local that stayed in memory becomes a marker, and so is free.
void mark_unset_memory(llvm::Function& function);

}  // namespace tilesim::compile
