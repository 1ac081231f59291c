#include "sim/aie/schedule/free_instructions.hpp"

#include <llvm/IR/PatternMatch.h>

#include "sim/aie/compile/ir/machine_calls.hpp"

namespace tilesim::schedule {
namespace {

// Whether each use of this address is an access that drops its low five bits.
bool reaches_whole_granules(const llvm::Value& address) {
  return llvm::all_of(address.users(), [&](const llvm::User* user) {
    if (const auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(user))
      return reaches_whole_granules(*step);
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(user)) return load->getAlign() >= 32;
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user))
      return store->getPointerOperand() == &address && store->getAlign() >= 32;
    const aie::Operation* row = compile::operation_of(*user);
    return row != nullptr && row->has(aie::Trait::whole_granule) &&
           row->effect == aie::Effect::loads;
  });
}

}  // namespace

bool only_pairs_registers(const llvm::Instruction& instruction) {
  using namespace llvm::PatternMatch;
  llvm::Value* half = nullptr;
  const auto is_word = [&] { return half->getType()->isIntegerTy(32); };
  const auto shifted_up = m_Shl(m_Value(), m_SpecificInt(32));
  return instruction.getType()->isIntegerTy(64) &&
         (match(&instruction, shifted_up) ||
          match(&instruction, m_LShr(m_Value(), m_SpecificInt(32))) ||
          (match(&instruction, m_ZExt(m_Value(half))) && is_word()) ||
          (match(&instruction, m_c_Or(shifted_up, m_ZExt(m_Value(half)))) && is_word()));
}

bool only_shows_rounding(const llvm::IntrinsicInst& call) {
  if (call.getIntrinsicID() != llvm::Intrinsic::ptrmask) return false;
  const auto* mask = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(1));
  return mask != nullptr && mask->getSExtValue() == -32 && reaches_whole_granules(call);
}

}  // namespace tilesim::schedule
