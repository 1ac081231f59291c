#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SetVector.h>

#include <span>
#include <string>

#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::compile {

using Reached = llvm::SetVector<const llvm::Constant*>;

/// The functions, globals and constants that the roots use, however indirectly. `follow` sees each
/// function and global once, and may add to the set.
Reached reached_from(llvm::ArrayRef<const llvm::Constant*> roots,
                     llvm::function_ref<void(const llvm::GlobalValue&, Reached&)> follow = {});

/// The list of what runs before the first call, or null.
const llvm::Constant* initialisers_of(const llvm::Module& module);

/// Drops whatever these symbols and the initialisers do not reach, as --gc-sections does.
void drop_unreached(llvm::Module& module, std::span<const std::string> symbols);

}  // namespace tilesim::compile
