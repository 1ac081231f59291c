#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::schedule {

/// Whether the core jumps to a function for this, be it the kernel's own or a runtime routine.
bool is_real_call(const llvm::Instruction& instruction);

/// The runtime routine or undefined function that an instruction calls, or "".
std::string routine_called(const llvm::Instruction& instruction);

/// How many frames, each of the least size, a routine and those that it calls put on the stack.
unsigned routine_frames(std::string_view name);

/// The cycles inside one call of a runtime routine.
std::uint32_t routine_cycles(std::string_view name);

}  // namespace tilesim::schedule
