#include "sim/aie/jit/translate/site_facts.hpp"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace tilesim::jit {
SiteFacts::SiteFacts(const compile::GuestProgram& program) : source_loops_(program.loops) {
  for (const llvm::Function& function : *program.module) {
    if (function.isDeclaration()) continue;
    for (auto component = llvm::scc_begin(&function); !component.isAtEnd(); ++component) {
      if (component.hasCycle()) repeated_blocks_.insert(component->begin(), component->end());
    }
  }
  for (std::size_t known = SIZE_MAX; known != repeated_blocks_.size();) {
    known = repeated_blocks_.size();
    for (const llvm::Function& function : *program.module) {
      const bool called_in_loop = llvm::any_of(function.users(), [&](const llvm::User* user) {
        const auto* call = llvm::dyn_cast<llvm::CallInst>(user);
        return call != nullptr && !function.isDeclaration() && is_in_loop(*call);
      });
      if (!called_in_loop) continue;
      for (const llvm::BasicBlock& block : function) repeated_blocks_.insert(&block);
    }
  }
}

bool SiteFacts::is_in_loop(const llvm::Instruction& instruction) const {
  if (repeated_blocks_.contains(instruction.getParent())) return true;
  const llvm::DILocation* place = instruction.getDebugLoc();
  if (place == nullptr) return false;

  // Unrolling leaves copies with one place, where hoisting leaves a single instruction.
  const bool has_twin = llvm::any_of(*instruction.getParent(), [&](const llvm::Instruction& other) {
    return &other != &instruction && other.getDebugLoc() == instruction.getDebugLoc() &&
           other.isSameOperationAs(&instruction);
  });
  for (; has_twin && place != nullptr; place = place->getInlinedAt()) {
    for (const compile::SourceLoop& loop : source_loops_) {
      if (place->getLine() >= loop.start.line && place->getLine() <= loop.last_line &&
          place->getFilename() == loop.start.file) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace tilesim::jit
