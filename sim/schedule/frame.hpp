#pragma once

#include <cstdint>
#include <unordered_map>

#include "isa/aie/architecture.hpp"

namespace llvm {
class AllocaInst;
class Function;
}  // namespace llvm

namespace tilesim::schedule {

/// A function's predicted stack frame: its locals, and its return address if it calls.
/// Register spills are not counted.
struct Frame {
  std::uint64_t bytes = 0;
  std::unordered_map<const llvm::AllocaInst*, std::uint64_t> offsets;
};

Frame lay_out_frame(const llvm::Function& function, aie::Architecture target);

}  // namespace tilesim::schedule
