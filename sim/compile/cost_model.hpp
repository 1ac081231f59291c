#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetTransformInfoImpl.h>

#include "sim/compile/loop_hints.hpp"
#include "sim/compile/machine_calls.hpp"

namespace tilesim::compile {

/// The costs that steer the stock optimiser to Peano's choices. The figures are the defaults in
/// AIEBaseTargetTransformInfo.cpp of Xilinx/llvm-aie.
class CostModel : public llvm::TargetTransformInfoImplCRTPBase<CostModel> {
  using Base = llvm::TargetTransformInfoImplCRTPBase<CostModel>;
  using Info = llvm::TargetTransformInfo;

 public:
  explicit CostModel(const llvm::DataLayout& layout) : Base(layout) {}

  bool isLoweredToCall(const llvm::Function* function) const {
    return operation_of(*function) == nullptr && !marker_of(*function) &&
           Base::isLoweredToCall(function);
  }

  llvm::InstructionCost getInstructionCost(const llvm::User* user,
                                           llvm::ArrayRef<const llvm::Value*> operands,
                                           Info::TargetCostKind kind) {
    if (marker_of(*user)) return Info::TCC_Free;
    return Base::getInstructionCost(user, operands, kind);
  }

  void getUnrollingPreferences(llvm::Loop* loop, llvm::ScalarEvolution&,
                               Info::UnrollingPreferences& preferences,
                               llvm::OptimizationRemarkEmitter*) const {
    const bool better_pipelined =
        loop->getNumBlocks() == 1 && trip_promise(*loop).least.value_or(0) >= 9;
    preferences.Partial = !better_pipelined;
    preferences.Runtime = false;
    preferences.MaxCount = 4;
    preferences.FullUnrollMaxCount = 32;
    preferences.Threshold = 200;
    preferences.AllowExpensiveTripCount = true;
  }
};

}  // namespace tilesim::compile
