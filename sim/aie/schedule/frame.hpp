#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>

#include "isa/aie/architecture.hpp"
#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::schedule {

/// A function's predicted stack frame: its locals, and its return address if it calls.
struct Frame {
  std::uint64_t bytes = 0;
  std::uint64_t spill_bytes = 0;    ///< Beyond `bytes`. Less sure, since it rests on our allocator.
  std::string routine;              ///< The runtime routine that it calls which needs most stack,
  std::uint64_t routine_bytes = 0;  ///< and how much, above this frame.
  std::unordered_map<const llvm::AllocaInst*, std::uint64_t> offsets;
};

Frame lay_out_frame(const llvm::Function& function, aie::Architecture target);

}  // namespace tilesim::schedule
