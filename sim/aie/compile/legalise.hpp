#pragma once

#include <string>

#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::compile {

/// Spells out what Peano's back end makes of optimised IR. Float adds and narrowings become the
/// machine operations that do them, other bf16 arithmetic goes through f32, small copies become
/// loads and stores, and the remaining intrinsics become calls to the C library.
void legalise(llvm::Function& function);

/// The soft-float or integer routine that an instruction becomes, or "" if the core can do it.
std::string helper_routine(const llvm::Instruction& instruction);

}  // namespace tilesim::compile
