#pragma once

#include <llvm/ADT/DenseSet.h>

#include "sim/aie/schedule/instruction.hpp"

namespace llvm {
class BasicBlock;
class Loop;
}  // namespace llvm

namespace tilesim::schedule {

/// Whether the core jumps to a function for this, be it the kernel's own or a runtime routine.
bool is_real_call(const llvm::Instruction& instruction);

/// What a block's surroundings decide about its code.
struct BlockSetting {
  aie::Architecture target;
  const llvm::Loop* loop = nullptr;  ///< The innermost one that it is in.
  bool sets_up_loop = false;         ///< A zero-overhead loop follows.
  /// A jump that falls through, and the counting that a zero-overhead loop does by itself.
  llvm::DenseSet<const llvm::Instruction*> free = {};
};

/// The machine instructions of a block, in program order.
MachineBlock select(const llvm::BasicBlock& block, const BlockSetting& setting);

}  // namespace tilesim::schedule
