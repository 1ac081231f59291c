#include "sim/aie/schedule/aliasing.hpp"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Function.h>

#include "sim/aie/compile/ir/cursors.hpp"

namespace tilesim::schedule {
namespace {

using llvm::MemoryLocation;

// Empty for a gather, whose addresses are in lanes and could be anywhere.
std::optional<MemoryLocation> location_of(const llvm::Instruction& access) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&access);
  if (call == nullptr) return MemoryLocation::get(&access);
  if (call->arg_empty() || !call->getArgOperand(0)->getType()->isPointerTy()) return std::nullopt;
  return MemoryLocation::getBeforeOrAfter(call->getArgOperand(0), call->getAAMetadata());
}

}  // namespace

struct Aliasing::Analyses {
  explicit Analyses(llvm::Function& function)
      : library(no_library),
        assumptions(function),
        dominators(function),
        loops(dominators),
        evolution(function, library, assumptions, dominators, loops),
        basic(function.getDataLayout(), function, library, assumptions, &dominators),
        results(library) {
    results.addAAResult(basic);
    results.addAAResult(scoped);
    results.addAAResult(typed);
  }

  // BasicAA gives up on a pointer that has walked through nested loops, and Peano does not.
  bool are_apart(const MemoryLocation& a, const MemoryLocation& b) {
    if (results.isNoAlias(a, b)) return true;
    return results.isNoAlias(MemoryLocation::getBeforeOrAfter(object_of(a.Ptr)),
                             MemoryLocation::getBeforeOrAfter(object_of(b.Ptr)));
  }

  const llvm::Value* object_of(const llvm::Value* pointer) {
    const llvm::Value*& object = objects[pointer];
    if (object == nullptr) {
      llvm::SmallVector<const llvm::Value*> found;
      llvm::getUnderlyingObjects(pointer, found, nullptr, 0);
      object = found.size() == 1 ? found.front() : pointer;
    }
    return object;
  }

  llvm::TargetLibraryInfoImpl no_library;
  llvm::TargetLibraryInfo library;
  llvm::AssumptionCache assumptions;
  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
  llvm::ScalarEvolution evolution;
  llvm::BasicAAResult basic;
  llvm::ScopedNoAliasAAResult scoped;
  llvm::TypeBasedAAResult typed;
  llvm::AAResults results;
  llvm::DenseMap<const llvm::Value*, const llvm::Value*> objects;
};

Aliasing::Aliasing(llvm::Function& function) : analyses_(std::make_unique<Analyses>(function)) {}
Aliasing::~Aliasing() = default;

llvm::LoopInfo& Aliasing::loops() { return analyses_->loops; }
llvm::ScalarEvolution& Aliasing::evolution() { return analyses_->evolution; }

bool Aliasing::may_alias(const llvm::Instruction& a, const llvm::Instruction& b) {
  const auto first = location_of(a);
  const auto second = location_of(b);
  return !first || !second || !analyses_->are_apart(*first, *second);
}

bool Aliasing::may_alias_later(const llvm::Instruction& a, const llvm::Instruction& b) {
  const auto first = location_of(a);
  const auto second = location_of(b);
  const auto anywhere = llvm::LocationSize::beforeOrAfterPointer();
  return !first || !second ||
         !analyses_->are_apart(first->getWithNewSize(anywhere), second->getWithNewSize(anywhere));
}

bool Aliasing::walk_in_step(const llvm::Instruction& a, const llvm::Instruction& b) {
  const auto first = location_of(a);
  const auto second = location_of(b);
  if (!first || !second || !first->Size.hasValue() || !second->Size.hasValue()) return false;
  if (!compile::has_own_cursor(a) && !compile::has_own_cursor(b)) return false;

  llvm::ScalarEvolution& evolution = analyses_->evolution;
  const auto* walk =
      llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(const_cast<llvm::Value*>(first->Ptr)));
  if (walk == nullptr || walk->getLoop()->getHeader() != a.getParent()) return false;
  const auto* step = llvm::dyn_cast<llvm::SCEVConstant>(walk->getStepRecurrence(evolution));
  const auto* gap = llvm::dyn_cast<llvm::SCEVConstant>(
      evolution.getMinusSCEV(walk, evolution.getSCEV(const_cast<llvm::Value*>(second->Ptr))));
  const std::uint64_t bytes =
      std::max<std::uint64_t>(first->Size.getValue(), second->Size.getValue());
  return step != nullptr && gap != nullptr &&
         step->getAPInt().abs().uge(gap->getAPInt().abs() + bytes);
}

}  // namespace tilesim::schedule
