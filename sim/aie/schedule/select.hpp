#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IntrinsicInst.h>

#include "sim/aie/schedule/block_builder.hpp"

// Instruction selection: what Peano makes of each IR instruction, as far as timing can tell.
namespace tilesim::schedule {

/// What a block's surroundings decide about its code.
struct BlockSetting {
  aie::Architecture target;
  const llvm::Loop* loop = nullptr;  ///< The innermost one that it is in.
  bool sets_up_loop = false;         ///< A zero-overhead loop follows.
  /// A jump that falls through, and the counting that a zero-overhead loop does by itself.
  llvm::DenseSet<const llvm::Instruction*> free = {};
  /// The compare that ends a loop, where the jump can test the counter's next value instead.
  struct Countdown {
    const llvm::Instruction *compare = nullptr, *next = nullptr;
  } countdown = {};
};

/// The machine instructions of a block, in program order.
MachineBlock select(const llvm::BasicBlock& block, const BlockSetting& setting);

/// Emits what an address costs beyond the addressing modes of its accesses, and returns its parts.
BlockBuilder::Pieces select_address(const llvm::GetElementPtrInst& address,
                                    const BlockSetting& setting, BlockBuilder& out);

/// The pointer that walks through a one-block loop, if the address is a fixed way from one.
const llvm::Value* cursor_of(const llvm::Value& address, const llvm::Instruction& access);

/// Whether it masks the low bits of an address, when every access that uses it ignores them anyway.
bool only_shows_rounding(const llvm::IntrinsicInst& call);

/// Marks the values that outlive a block. Emits the copies for phis, and the setup of the next
/// loop.
void select_exit(const llvm::BasicBlock& block, const BlockSetting& setting, BlockBuilder& out);

}  // namespace tilesim::schedule
