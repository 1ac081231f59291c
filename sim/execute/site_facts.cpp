#include "sim/execute/site_facts.hpp"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace tilesim::execute {
namespace {

const llvm::Value* accessed_pointer(const llvm::Instruction& access) {
  if (const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&access)) return pointer;
  const llvm::Value* only = nullptr;
  for (const llvm::Value* argument : llvm::cast<llvm::CallInst>(access).args()) {
    if (!argument->getType()->isPointerTy()) continue;
    if (only != nullptr) return nullptr;
    only = argument;
  }
  return only;
}

}  // namespace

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

RestrictScopes SiteFacts::restrict_scopes(const llvm::Instruction& access) {
  // The inliner leaves the scopes of the functions that it removed.
  const auto bits_of = [&](unsigned kind) {
    std::uint64_t bits = 0;
    if (const llvm::MDNode* list = access.getMetadata(kind)) {
      for (const llvm::MDOperand& scope : list->operands()) bits |= bit_for(scope.get());
    }
    return bits;
  };
  const llvm::Value* pointer = accessed_pointer(access);
  if (pointer == nullptr) return {};

  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(pointer, objects, nullptr, 0);
  RestrictScopes scopes;
  if (objects.size() == 1 && llvm::isa<llvm::Argument>(objects.front())) {
    for (const llvm::Argument& parameter : access.getFunction()->args()) {
      if (!parameter.hasNoAliasAttr()) continue;
      (&parameter == objects.front() ? scopes.through : scopes.clear_of) |= bit_for(&parameter);
    }
  }
  scopes.through |= bits_of(llvm::LLVMContext::MD_alias_scope);
  scopes.clear_of |= bits_of(llvm::LLVMContext::MD_noalias);
  return scopes;
}

// Restrict pointers past the 64th go unchecked.
std::uint64_t SiteFacts::bit_for(const void* scope) {
  const std::size_t number = scope_numbers_.try_emplace(scope, scope_numbers_.size()).first->second;
  return number < 64 ? std::uint64_t{1} << number : 0;
}

}  // namespace tilesim::execute
