#pragma once

#include <string_view>

#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::compile {

/// How the names of the functions that stand for a design's core bodies begin.
inline constexpr std::string_view core_prefix = "tilesim_core_";

/// A design declares its kernels afresh, often with integers of other widths. Where the device
/// has them in the same registers, such calls are made to fit. Throws CannotBuild for the rest.
void reconcile_core_calls(llvm::Module& module);

}  // namespace tilesim::compile
