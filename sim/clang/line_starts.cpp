#include "sim/clang/line_starts.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>

namespace tilesim::compile {
namespace {

// What clang emits for a closing brace is not a statement that could be missed.
bool is_users_work(const llvm::Instruction& instruction) {
  if (llvm::isa<llvm::PHINode, llvm::AllocaInst>(instruction)) return false;
  if (instruction.isTerminator() || instruction.isLifetimeStartOrEnd()) return false;
  const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
  if (store != nullptr && store->getPointerOperand()->getName().starts_with("cleanup.dest")) {
    return false;
  }
  return !instruction.getName().starts_with("cleanup.dest");
}

}  // namespace

std::vector<std::pair<llvm::Instruction*, SourceLocation>> line_starts(llvm::Function& function) {
  std::vector<std::pair<llvm::Instruction*, SourceLocation>> starts;
  for (llvm::BasicBlock& block : function) {
    llvm::DenseSet<unsigned> marked;
    for (llvm::Instruction& instruction : block) {
      const llvm::DILocation* at = instruction.getDebugLoc();
      if (at == nullptr || at->getLine() == 0 || !is_users_work(instruction)) continue;
      if (!marked.insert(at->getLine()).second) continue;
      starts.push_back({&instruction, {at->getFilename().str(), at->getLine()}});
    }
  }
  return starts;
}

}  // namespace tilesim::compile
