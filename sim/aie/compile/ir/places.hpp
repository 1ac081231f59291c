#pragma once

#include <string>

#include "sim/clang/llvm_fwd.hpp"
#include "sim/source_location.hpp"

namespace tilesim::compile {

bool is_users(const llvm::Function& function);

/// The line of the user's own source that is answerable for an instruction: never one of ours.
SourceLocation place_of(const llvm::Instruction& instruction);
SourceLocation place_of(const llvm::Function& function);
/// For an instruction in a copy of `original`, which nothing calls.
SourceLocation place_of(const llvm::Instruction& instruction, const llvm::Function& original);

/// The name of the header function that the user called to reach an instruction, if any.
std::string called_by_user(const llvm::Instruction& instruction);

/// The name of the intrinsic whose body holds an instruction. Empty if there is none.
std::string intrinsic_of(const llvm::Instruction& instruction);

/// Throws CannotBuild: `what`, at this place, is not modelled.
[[noreturn]] void refuse(const llvm::Instruction& instruction, const std::string& what);

}  // namespace tilesim::compile
