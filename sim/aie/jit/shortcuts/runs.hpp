#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include "sim/aie/jit/runtime/site.hpp"
#include "sim/clang/llvm_fwd.hpp"

// A run is a series of operations with no other effect between them. Their shortcuts all go ahead
// on trust, and one test follows. If that fails, the whole run is done again in a slower way.
namespace tilesim::shortcuts {

enum class Checks {
  coarse,  ///< Of the sizes of what enters a run. One holds for many operations, so they are cheap.
  precise,  ///< Of each operation's own terms. They also pass the tiny and infinite numbers of a
            ///< softmax.
};

/// Replaces these placeholders for operations with their shortcuts. It leaves those that no
/// shortcut covers, and adds copies that do each run again.
void expand_runs(llvm::ArrayRef<llvm::CallInst*> placeholders,
                 llvm::function_ref<const jit::Site&(const llvm::CallInst&)> site_of,
                 aie::Architecture target, Checks checks);

}  // namespace tilesim::shortcuts
