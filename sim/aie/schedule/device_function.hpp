#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <vector>

#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::schedule {

/// The instructions that a device would run: all but tilesim's markers and what only they use.
llvm::DenseSet<const llvm::Instruction*> real_instructions(const llvm::Function& function);

/// A temporary copy of a function, as Peano would compile it: only its real_instructions, and no
/// branches that a trip-count pragma or an assumption rules out. The copy is timed, and the
/// original is run, so that a false pragma or assumption is found.
class DeviceFunction {
 public:
  explicit DeviceFunction(llvm::Function& original);
  DeviceFunction(const DeviceFunction&) = delete;
  ~DeviceFunction();

  [[nodiscard]] llvm::Function& function() const { return *copy_; }

  /// The original's instruction that runs first when the block does.
  [[nodiscard]] const llvm::Instruction* start_of(const llvm::BasicBlock& block) const {
    return starts_.at(&block);
  }
  /// Of a call, a load or a store.
  [[nodiscard]] const llvm::Instruction* original(const llvm::Instruction* copy) const {
    return originals_.at(copy);
  }
  /// The starts of the original's blocks that the copy lacks.
  [[nodiscard]] const std::vector<const llvm::Instruction*>& dropped() const { return dropped_; }

 private:
  llvm::Function* copy_;
  llvm::DenseMap<const llvm::BasicBlock*, const llvm::Instruction*> starts_;
  llvm::DenseMap<const llvm::Instruction*, const llvm::Instruction*> originals_;
  std::vector<const llvm::Instruction*> dropped_;
};

}  // namespace tilesim::schedule
