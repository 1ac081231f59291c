#include "sim/schedule/aliasing.hpp"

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

namespace tilesim::schedule {
namespace {

using llvm::MemoryLocation;

// Further apart than this, iterations never overlap in a pipeline.
constexpr std::int64_t max_distance = 32;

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

std::optional<unsigned> Aliasing::carried_distance(const llvm::Instruction& earlier,
                                                   const llvm::Instruction& later) {
  const auto a = location_of(earlier);
  const auto b = location_of(later);
  if (!a || !b) return 1;
  const auto anywhere = llvm::LocationSize::beforeOrAfterPointer();
  if (analyses_->are_apart(a->getWithNewSize(anywhere), b->getWithNewSize(anywhere))) return {};

  // Two walks over one buffer, in step and a known distance apart.
  llvm::ScalarEvolution& evolution = analyses_->evolution;
  const llvm::SCEV* from = evolution.getSCEV(const_cast<llvm::Value*>(a->Ptr));
  const auto* walk =
      llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(const_cast<llvm::Value*>(b->Ptr)));
  if (walk == nullptr || walk->getLoop()->getHeader() != later.getParent()) return 1;
  const auto* step = llvm::dyn_cast<llvm::SCEVConstant>(walk->getStepRecurrence(evolution));
  const auto* gap = llvm::dyn_cast<llvm::SCEVConstant>(evolution.getMinusSCEV(walk, from));
  if (step == nullptr || gap == nullptr || !a->Size.hasValue() || !b->Size.hasValue()) return 1;
  for (std::int64_t distance = 1; distance <= max_distance; ++distance) {
    const std::int64_t at =
        gap->getAPInt().getSExtValue() + distance * step->getAPInt().getSExtValue();
    if (at < static_cast<std::int64_t>(a->Size.getValue()) &&
        -at < static_cast<std::int64_t>(b->Size.getValue())) {
      return distance;
    }
  }
  return std::nullopt;
}

}  // namespace tilesim::schedule
