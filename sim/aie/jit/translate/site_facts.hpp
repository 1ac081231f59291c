#pragma once

#include <unordered_set>

#include "sim/aie/compile/guest_program.hpp"
#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::jit {

/// Whole-program facts about an instruction, which findings depend on.
class SiteFacts {
 public:
  explicit SiteFacts(const compile::GuestProgram& program);

  /// In a loop of its own function or of a caller, or in one that has been unrolled.
  [[nodiscard]] bool is_in_loop(const llvm::Instruction& instruction) const;

 private:
  const std::vector<compile::SourceLoop>& source_loops_;
  std::unordered_set<const llvm::BasicBlock*> repeated_blocks_;
};

}  // namespace tilesim::jit
