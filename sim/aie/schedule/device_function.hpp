#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <vector>

namespace llvm {
class BasicBlock;
class Function;
class Instruction;
}  // namespace llvm

namespace tilesim::schedule {

/// Everything but our markers and the code that only feeds them.
llvm::DenseSet<const llvm::Instruction*> real_instructions(const llvm::Function& function);

/// A scratch copy of a function as a device would get it: without our markers and the code that
/// feeds them, and without the guards that a promise lets Peano drop. The original keeps them, so
/// that a broken promise is seen.
class DeviceFunction {
 public:
  explicit DeviceFunction(llvm::Function& original);
  DeviceFunction(const DeviceFunction&) = delete;
  ~DeviceFunction();

  [[nodiscard]] llvm::Function& function() const { return *copy_; }

  /// The original's instruction that runs first when the block does.
  [[nodiscard]] const llvm::Instruction* start_of(const llvm::BasicBlock& block) const;
  /// Of a call, a load or a store.
  [[nodiscard]] const llvm::Instruction* original(const llvm::Instruction* copy) const;
  /// The starts of the original's blocks that only a broken promise reaches.
  [[nodiscard]] const std::vector<const llvm::Instruction*>& dropped() const { return dropped_; }

 private:
  llvm::Function* copy_;
  llvm::DenseMap<const llvm::BasicBlock*, const llvm::Instruction*> starts_;
  llvm::DenseMap<const llvm::Instruction*, const llvm::Instruction*> originals_;
  std::vector<const llvm::Instruction*> dropped_;
};

}  // namespace tilesim::schedule
