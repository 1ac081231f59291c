#pragma once

#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::compile {

/// AMD's unaligned and floor accesses drop address bits and overrun their vector on purpose. Where
/// `function` is one of them, says so as our own headers do, and only the user's faults are found.
void explain_vendor_accesses(llvm::Function& function);

}  // namespace tilesim::compile
