#include "sim/aie/schedule/frame.hpp"

#include <llvm/Analysis/StackLifetime.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "sim/aie/schedule/routine_costs.hpp"

namespace tilesim::schedule {

Frame lay_out_frame(const llvm::Function& function, aie::Architecture target) {
  std::vector<const llvm::AllocaInst*> locals;
  bool calls = false;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    const auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (local != nullptr && local->isStaticAlloca()) locals.push_back(local);
    calls |= is_real_call(instruction);
  }
  const auto size = [&](const llvm::AllocaInst* local) {
    return local->getAllocationSize(function.getDataLayout())->getFixedValue();
  };
  std::ranges::stable_sort(locals, std::greater{}, size);
  llvm::StackLifetime lifetimes(function, locals, llvm::StackLifetime::LivenessType::May);
  lifetimes.run();

  // Locals that are never alive together share a slot, as LLVM's stack colouring has it.
  struct Slot {
    std::uint64_t offset;
    llvm::StackLifetime::LiveRange in_use;
  };
  std::vector<Slot> slots;
  Frame frame;
  for (const llvm::AllocaInst* local : locals) {
    const auto& alive = lifetimes.getLiveRange(local);
    auto slot = std::ranges::find_if(slots, [&](const Slot& candidate) {
      return !candidate.in_use.overlaps(alive) && isAligned(local->getAlign(), candidate.offset);
    });
    if (slot == slots.end()) {
      slot = slots.insert(slot, {alignTo(frame.bytes, local->getAlign()), alive});
      frame.bytes = slot->offset + size(local);
    }
    slot->in_use.join(alive);
    frame.offsets[local] = slot->offset;
  }
  frame.bytes = llvm::alignTo(frame.bytes + (calls ? 4 : 0), aie::widest_access_bytes(target));
  return frame;
}

}  // namespace tilesim::schedule
