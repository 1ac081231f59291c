#pragma once

#include <memory>
#include <optional>

namespace llvm {
class Function;
class Instruction;
class LoopInfo;
class ScalarEvolution;
}  // namespace llvm

namespace tilesim::schedule {

/// What Peano's scheduler knows of addresses: their arithmetic, restrict and their types.
class Aliasing {
 public:
  explicit Aliasing(llvm::Function& function);
  ~Aliasing();

  /// Whether two accesses may touch the same bytes, in one pass through their block.
  bool may_alias(const llvm::Instruction& a, const llvm::Instruction& b);

  /// The fewest iterations after which `later` may touch what `earlier` did. Empty for never.
  std::optional<unsigned> carried_distance(const llvm::Instruction& earlier,
                                           const llvm::Instruction& later);

  llvm::LoopInfo& loops();
  llvm::ScalarEvolution& evolution();

 private:
  struct Analyses;
  std::unique_ptr<Analyses> analyses_;
};

}  // namespace tilesim::schedule
