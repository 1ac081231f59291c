#include "sim/schedule/plan.hpp"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Function.h>

#include "sim/compile/places.hpp"
#include "sim/schedule/list_schedule.hpp"
#include "sim/schedule/select.hpp"

namespace tilesim::schedule {
namespace {

// What Peano's scheduler knows of addresses: their arithmetic, restrict and their types.
class Aliasing {
 public:
  explicit Aliasing(llvm::Function& function)
      : library_(no_library_),
        assumptions_(function),
        dominators_(function),
        basic_(function.getDataLayout(), function, library_, assumptions_, &dominators_),
        results_(library_) {
    results_.addAAResult(basic_);
    results_.addAAResult(scoped_);
    results_.addAAResult(typed_);
  }

  bool may_alias(const llvm::Instruction& a, const llvm::Instruction& b) {
    if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&b)) {
      return llvm::isModOrRefSet(results_.getModRefInfo(&a, call));
    }
    return llvm::isModOrRefSet(results_.getModRefInfo(&a, llvm::MemoryLocation::get(&b)));
  }

 private:
  llvm::TargetLibraryInfoImpl no_library_;
  llvm::TargetLibraryInfo library_;
  llvm::AssumptionCache assumptions_;
  llvm::DominatorTree dominators_;
  llvm::BasicAAResult basic_;
  llvm::ScopedNoAliasAAResult scoped_;
  llvm::TypeBasedAAResult typed_;
  llvm::AAResults results_;
};

}  // namespace

Plan plan_function(llvm::Function& function, aie::Architecture target, unsigned /*max_stages*/) {
  Aliasing aliasing(function);
  const MayAlias may_alias = [&](const MachineInstruction& a, const MachineInstruction& b) {
    return aliasing.may_alias(*a.origin, *b.origin);
  };
  const InstructionSet real = real_instructions(function);

  Plan plan;
  plan.frame = lay_out_frame(function, target);
  for (const llvm::BasicBlock& block : function) {
    const std::vector<MachineInstruction> selected = select(block, real, target);
    const llvm::Instruction* start = block.getFirstNonPHI();
    unsigned first = 0;
    for (unsigned last = 1; last <= selected.size(); ++last) {
      const MachineInstruction& final = selected[last - 1];
      if (!final.ends_region() && last != selected.size()) continue;
      const auto cycles = list_schedule(selected, first, last, may_alias) + final.callee_cycles;
      plan.charges[start] = {cycles, {{compile::place_of(*start), Cause::issue, cycles, {}}}};
      start = final.origin->getNextNode();
      first = last;
    }
  }
  return plan;
}

}  // namespace tilesim::schedule
