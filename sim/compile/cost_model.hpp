#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetTransformInfoImpl.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "sim/compile/loop_hints.hpp"
#include "sim/compile/machine_calls.hpp"

namespace tilesim::compile {

/// The costs that steer the stock optimiser to Peano's choices. The figures are the defaults in
/// AIEBaseTargetTransformInfo.cpp of Xilinx/llvm-aie.
class CostModel : public llvm::TargetTransformInfoImplCRTPBase<CostModel> {
  using Base = llvm::TargetTransformInfoImplCRTPBase<CostModel>;
  using Info = llvm::TargetTransformInfo;

 public:
  CostModel(const llvm::DataLayout& layout, aie::Architecture target)
      : Base(layout), target_(target) {}

  bool isLoweredToCall(const llvm::Function* function) const {
    return operation_of(*function) == nullptr && !marker_of(*function) &&
           Base::isLoweredToCall(function);
  }

  llvm::InstructionCost getInstructionCost(const llvm::User* user,
                                           llvm::ArrayRef<const llvm::Value*> operands,
                                           Info::TargetCostKind kind) {
    // Our headers name halves of registers with shuffles, which make no code.
    const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(user);
    if (marker_of(*user) || (shuffle != nullptr && shuffle->changesLength())) return Info::TCC_Free;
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
    if (target_ == aie::Architecture::aie2) return;

    // For AIE2P it unrolls a scalar loop more eagerly, and any other only when a pragma asks.
    if (is_scalar(*loop)) {
      preferences.Threshold = 350;
    } else if (llvm::hasUnrollTransformation(loop) != llvm::TM_ForcedByUser) {
      preferences.Threshold = 0;
      preferences.Partial = false;
    }
  }

 private:
  static bool is_scalar(const llvm::Loop& loop) {
    return loop.getNumBlocks() == 1 &&
           llvm::none_of(*loop.getHeader(), [](const llvm::Instruction& instruction) {
             const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
             return (store != nullptr ? store->getValueOperand() : &instruction)
                 ->getType()
                 ->isVectorTy();
           });
  }

  aie::Architecture target_;
};

}  // namespace tilesim::compile
