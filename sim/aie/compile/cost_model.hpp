#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetTransformInfoImpl.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "sim/aie/compile/ir/loop_hints.hpp"
#include "sim/aie/compile/ir/machine_calls.hpp"
#include "sim/aie/fitted.hpp"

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

  /// Peano keeps LLVM's default for a target, under which a pointer's constant step is free.
  static bool isLegalAddressingMode(llvm::Type*, llvm::GlobalValue* global, std::int64_t offset,
                                    bool, std::int64_t scale, unsigned,
                                    llvm::Instruction* = nullptr, std::int64_t = 0) {
    return global == nullptr && (scale == 0 ? llvm::isInt<17>(offset) : scale == 1 && offset == 0);
  }

  llvm::InstructionCost getInstructionCost(const llvm::User* user,
                                           llvm::ArrayRef<const llvm::Value*> operands,
                                           Info::TargetCostKind kind) {
    // Our headers name halves of registers with shuffles, which make no code.
    const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(user);
    if (marker_of(*user) || (shuffle != nullptr && shuffle->changesLength())) return Info::TCC_Free;
    // Peano prices a vector load lane by lane where it is aligned to less than its size. On AIE2
    // that is every 512-bit load, and so it decides how far a loop unrolls.
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(user);
    if (load != nullptr && load->getType()->isVectorTy() &&
        load->getAlign().value() < DL.getTypeStoreSize(load->getType()) &&
        !(fitted::local_loads_are_cheap &&
          llvm::isa<llvm::AllocaInst>(
              llvm::getUnderlyingObjectAggressive(load->getPointerOperand())))) {
      return 2 * lanes_in_peano(*load);
    }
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
  // The optimiser gives a load its reader's type, and Peano's intrinsics have types of their own.
  static unsigned lanes_in_peano(const llvm::LoadInst& load) {
    const auto* type = llvm::cast<llvm::FixedVectorType>(load.getType());
    const unsigned bits = type->getPrimitiveSizeInBits();
    for (const llvm::Use& use : load.uses()) {
      const aie::Operation* row = operation_of(*use.getUser());
      if (row == nullptr) continue;
      if (row->has(aie::Trait::typed_as_words)) return bits / 32;
      if (row->has(aie::Trait::typed_as_acc64) && use.getUser()->getType() == type)
        return bits / 64;
      if (row->has(aie::Trait::typed_as_bytes)) return bits / (use.getOperandNo() == 0 ? 8 : 32);
    }
    return type->getNumElements();
  }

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
