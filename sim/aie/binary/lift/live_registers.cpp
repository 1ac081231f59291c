// Works backwards from what reaches memory, through host values and the bytes of the registers.
#include "sim/aie/binary/lift/live_registers.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ProfDataUtils.h>

#include "sim/aie/binary/lift/register_access.hpp"
#include "sim/aie/jit/emit/host_builder.hpp"
#include "sim/aie/jit/shortcuts/call.hpp"
#include "sim/aie/jit/translate/live_lanes.hpp"

namespace tilesim::binary {
namespace {

using Mask = jit::LiveLanes::Mask;

// The arm of Execution::specialise for when its guess is wrong.
bool is_fallback(const llvm::BasicBlock& block) {
  const llvm::BasicBlock* before = block.getSinglePredecessor();
  return before != nullptr && llvm::hasBranchWeightMD(*before->getTerminator()) &&
         before->getTerminator()->getSuccessor(0) != &block;
}

// Null unless it is an operation that leaves memory alone, and has a result.
jit::Site* pure_operation(const llvm::Instruction& instruction, jit::Image& image) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr ||
      call->getCalledOperand()->getName() != jit::HostBuilder::operation_placeholder)
    return nullptr;
  const auto* number = llvm::cast<llvm::ConstantInt>(call->getArgOperand(call->arg_size() - 1));
  jit::Site& site = image.sites[number->getZExtValue()];
  const aie::Effect effect = site.row->effect;
  return effect == aie::Effect::pure || effect == aie::Effect::reads_modes ? &site : nullptr;
}

class Liveness {
 public:
  explicit Liveness(jit::Image& image) : image_(image) {}

  void add(const llvm::Function& function) {
    for (const llvm::BasicBlock& block : function) {
      pending_.insert(&block);
      if (llvm::isa<llvm::ReturnInst>(block.getTerminator())) exits_.push_back(&block);
      if (is_fallback(block)) fallbacks_.push_back(&block);
    }
  }

  void solve() {
    while (!pending_.empty()) visit(*pending_.pop_back_val());
  }

  /// Lets the fallbacks make their demands too.
  void doubt_guesses() {
    trusts_guesses_ = false;
    pending_.insert(fallbacks_.begin(), fallbacks_.end());
  }

  [[nodiscard]] Mask lanes_of(const llvm::Instruction& operation, const jit::Site& site) const {
    return jit::lanes_with(live_.lookup(&operation), site.result);
  }

 private:
  void visit(const llvm::BasicBlock& block) {
    RegisterBytes registers;
    if (llvm::isa<llvm::ReturnInst>(block.getTerminator())) registers = at_entries_;
    for (const llvm::BasicBlock* next : llvm::successors(&block)) registers |= live_in_[next];
    const bool is_unlikely = trusts_guesses_ && is_fallback(block);
    for (const llvm::Instruction& instruction : llvm::reverse(block)) {
      if (const std::optional<Span> span = registers_at(instruction)) {
        visit_access(instruction, *span, registers);
      } else {
        visit(instruction, is_unlikely);
      }
    }

    if (std::exchange(live_in_[&block], registers) == registers) return;
    pending_.insert(llvm::pred_begin(&block), llvm::pred_end(&block));
    if (block.isEntryBlock() && (registers & ~at_entries_).any()) {
      at_entries_ |= registers;
      pending_.insert(exits_.begin(), exits_.end());
    }
  }

  void visit_access(const llvm::Instruction& access, Span span, RegisterBytes& registers) {
    if (llvm::isa<llvm::StoreInst>(access)) {
      Mask live;
      for (unsigned byte = 0; byte < span.size; ++byte) {
        live[byte] = registers[span.first + byte];
        registers.reset(span.first + byte);
      }
      demand(access.getOperandUse(0), live);
      return;
    }
    const Mask live = access.getType()->isVectorTy() ? live_.lookup(&access) : ~Mask();
    for (unsigned byte = 0; byte < span.size; ++byte) {
      if (live[byte]) registers.set(span.first + byte);
    }
  }

  void visit(const llvm::Instruction& instruction, bool is_unlikely) {
    const Mask live = live_.lookup(&instruction);
    if (llvm::isa<llvm::PHINode>(instruction)) {
      for (const llvm::Use& operand : instruction.operands()) demand(operand, live);
      return;
    }
    const jit::Site* site = pure_operation(instruction, image_);
    const bool only_gives_a_value = site != nullptr || (instruction.getType()->isVectorTy() &&
                                                        !instruction.mayHaveSideEffects());
    if (is_unlikely || (only_gives_a_value && live.none())) return;
    const jit::Demands demands =
        jit::demands_of(instruction, site != nullptr ? site->row : nullptr, live, image_.target);
    for (const llvm::Use& operand : instruction.operands())
      demand(operand, demands[operand.getOperandNo()]);
  }

  void demand(const llvm::Use& use, const Mask& bytes) {
    const auto* producer = llvm::dyn_cast<llvm::Instruction>(use.get());
    if (producer == nullptr ||
        !(producer->getType()->isVectorTy() || llvm::isa<llvm::PHINode, llvm::CallInst>(producer)))
      return;
    Mask& live = live_[producer];
    if ((bytes & ~live).none()) return;
    live |= bytes;
    const auto* user = llvm::cast<llvm::Instruction>(use.getUser());
    if (llvm::isa<llvm::PHINode>(user) || user->getParent() != producer->getParent())
      pending_.insert(producer->getParent());
  }

  jit::Image& image_;
  llvm::SetVector<const llvm::BasicBlock*> pending_;
  std::vector<const llvm::BasicBlock*> exits_, fallbacks_;
  bool trusts_guesses_ = true;
  RegisterBytes at_entries_;  // A jump out of a function may be to any entry.
  llvm::DenseMap<const llvm::BasicBlock*, RegisterBytes> live_in_;
  llvm::DenseMap<const llvm::Value*, Mask> live_;
};

}  // namespace

void mark_live_lanes(llvm::Function& gateway, jit::Image& image) {
  llvm::SetVector<llvm::Function*> functions;
  for (const llvm::Instruction& instruction : llvm::instructions(gateway)) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    if (callee != nullptr && !callee->empty()) functions.insert(callee);
  }
  Liveness liveness(image);
  std::vector<std::pair<llvm::CallInst*, jit::Site*>> operations;
  for (llvm::Function* function : functions) {
    liveness.add(*function);
    for (llvm::Instruction& instruction : llvm::instructions(*function)) {
      if (jit::Site* site = pure_operation(instruction, image))
        operations.emplace_back(llvm::cast<llvm::CallInst>(&instruction), site);
    }
  }

  liveness.solve();
  for (const auto& [call, site] : operations) site->live_lanes = liveness.lanes_of(*call, *site);
  liveness.doubt_guesses();
  liveness.solve();
  for (const auto& [call, site] : operations) {
    unsigned count = 0;
    for (Mask lanes = liveness.lanes_of(*call, *site); lanes.any(); lanes >>= 1) ++count;
    call->addFnAttr(llvm::Attribute::get(call->getContext(), shortcuts::needed_lanes_attribute,
                                         std::to_string(count)));
  }
}

}  // namespace tilesim::binary
