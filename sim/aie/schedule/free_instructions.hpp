// Instructions of the IR that need none on the machine.
#pragma once

#include <llvm/IR/IntrinsicInst.h>

namespace tilesim::schedule {

/// A 64-bit integer is a pair of registers, so to take it apart or put it together costs nothing.
bool only_pairs_registers(const llvm::Instruction& instruction);

/// Whether it masks the low bits of an address, when every access that uses it ignores them anyway.
bool only_shows_rounding(const llvm::IntrinsicInst& call);

}  // namespace tilesim::schedule
