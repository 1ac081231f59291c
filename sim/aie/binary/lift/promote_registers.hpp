#pragma once

#include <span>

#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::binary {

/// Within each lifted function, makes a read of a register the value that was last written to it.
/// That proves most guesses of Execution::specialise, whose other arms then go. A write still
/// reaches the GuestState if the gateway, or an entry of some function, reads that register.
void promote_registers(std::span<llvm::Function* const> functions, const llvm::Function& gateway);

}  // namespace tilesim::binary
