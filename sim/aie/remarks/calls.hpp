#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "sim/aie/compile/guest_program.hpp"
#include "sim/aie/schedule/frame.hpp"
#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::remarks {

struct RoutineCall {
  std::string routine;
  SourceLocation place;
  bool is_hot;  ///< In a loop, and not a call that prints or never returns.
  const llvm::Function* caller;
};

std::vector<RoutineCall> routine_calls(const compile::GuestProgram& program);

using FrameSizes = std::unordered_map<const llvm::Function*, schedule::Frame>;

struct CallPath {
  std::vector<std::string> functions;
  std::uint64_t stack_bytes = 0;
};

/// The path from `entry` whose frames add up to most. Empty when there is no bound.
std::optional<CallPath> deepest_path(const llvm::Function& entry, const FrameSizes& frames);

}  // namespace tilesim::remarks
