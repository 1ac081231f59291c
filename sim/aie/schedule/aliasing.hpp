#pragma once

#include <memory>

#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::schedule {

/// What Peano's scheduler knows of addresses: their arithmetic, restrict and their types.
class Aliasing {
 public:
  explicit Aliasing(llvm::Function& function);
  ~Aliasing();

  /// Whether two accesses may touch the same bytes, in one pass through their block.
  bool may_alias(const llvm::Instruction& a, const llvm::Instruction& b);

  /// Whether they may do so in different trips of their loop.
  bool may_alias_later(const llvm::Instruction& a, const llvm::Instruction& b);

  /// Whether they go through two pointers into one buffer that advance together, by more than the
  /// bytes that they touch. No two trips then overlap, which only Peano's second pipeliner sees.
  bool walk_in_step(const llvm::Instruction& a, const llvm::Instruction& b);

  llvm::LoopInfo& loops();
  llvm::ScalarEvolution& evolution();

 private:
  struct Analyses;
  std::unique_ptr<Analyses> analyses_;
};

}  // namespace tilesim::schedule
