#include "sim/aie/compile/ir/cursors.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace tilesim::compile {
namespace {

constexpr llvm::StringLiteral own_cursor_key = "tilesim.own_cursor";

// An assert on its alignment, as AMD's iterators have, is no access.
bool only_stores(const llvm::Value& pointer) {
  return llvm::all_of(pointer.users(), [](const llvm::User* user) {
    return llvm::isa<llvm::StoreInst, llvm::PHINode, llvm::ICmpInst, llvm::PtrToIntInst>(user) ||
           (llvm::isa<llvm::GetElementPtrInst>(user) && only_stores(*user));
  });
}

}  // namespace

void mark_store_cursors(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    if (store == nullptr) continue;
    const llvm::Value* cursor = store->getPointerOperand()->stripInBoundsConstantOffsets();
    if (llvm::isa<llvm::PHINode>(cursor) && only_stores(*cursor)) {
      store->setMetadata(own_cursor_key, llvm::MDNode::get(function.getContext(), {}));
    }
  }
}

bool has_own_cursor(const llvm::Instruction& store) { return store.hasMetadata(own_cursor_key); }

}  // namespace tilesim::compile
