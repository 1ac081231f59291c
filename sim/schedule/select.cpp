#include "sim/schedule/select.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstVisitor.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "sim/compile/legalise.hpp"
#include "sim/compile/machine_calls.hpp"
#include "sim/schedule/issue_classes.hpp"
#include "sim/schedule/routine_costs.hpp"

namespace tilesim::schedule {
namespace {

using Kind = MachineInstruction::Kind;
using Inputs = std::vector<MachineInstruction::Input>;

constexpr unsigned vector_register_bytes = 64;
constexpr unsigned subregister_bytes = 32;

Kind kind_of(aie::Effect effect) {
  switch (effect) {
    case aie::Effect::reads_modes: return Kind::reads_modes;
    case aie::Effect::ordered: return Kind::sets_modes;
    case aie::Effect::loads:
    case aie::Effect::gathers: return Kind::load;
    case aie::Effect::stores: return Kind::store;
    case aie::Effect::pure: break;
  }
  return Kind::plain;
}

class Selector : public llvm::InstVisitor<Selector> {
 public:
  Selector(const llvm::DataLayout& layout, aie::Architecture target)
      : layout_(layout), target_(target) {}

  std::vector<MachineInstruction> run(const llvm::BasicBlock& block, const InstructionSet& real) {
    for (const llvm::Instruction& instruction : block) {
      if (!real.contains(&instruction) || llvm::isa<llvm::PHINode>(instruction)) continue;
      if (const std::string routine = compile::helper_routine(instruction); !routine.empty()) {
        emit_call(instruction, routine_cycles(routine));
      } else {
        visit(const_cast<llvm::Instruction&>(instruction));
      }
      const bool is_live_out = llvm::any_of(instruction.users(), [&](const llvm::User* user) {
        const auto* reader = llvm::cast<llvm::Instruction>(user);
        return real.contains(reader) &&
               (reader->getParent() != &block || llvm::isa<llvm::PHINode>(reader));
      });
      for (const unsigned producer : producers_[&instruction]) {
        selected_[producer].is_live_out |= is_live_out;
      }
    }
    return std::move(selected_);
  }

  void visitInstruction(llvm::Instruction& instruction) {
    const unsigned bytes = size_of(instruction.getType());
    if (bytes > 8) {
      emit(instruction, issue::vector_move, llvm::divideCeil(bytes, vector_register_bytes));
    } else {
      const bool multiplies = instruction.getOpcode() == llvm::Instruction::Mul;
      emit(instruction, multiplies ? issue::scalar_multiply : issue::scalar, bytes > 4 ? 2 : 1);
    }
  }

  void visitAllocaInst(llvm::AllocaInst& local) { rename(local); }
  void visitFreezeInst(llvm::FreezeInst& freeze) { rename(freeze); }
  void visitExtractValueInst(llvm::ExtractValueInst& extract) { rename(extract); }
  void visitInsertValueInst(llvm::InsertValueInst& insert) { rename(insert); }
  void visitUnreachableInst(llvm::UnreachableInst&) {}

  void visitCastInst(llvm::CastInst& cast) {
    // A load extends for nothing, and a register needs no narrowing.
    const bool extends = llvm::isa<llvm::ZExtInst, llvm::SExtInst>(cast);
    const bool is_free =
        cast.getType()->isVectorTy()
            ? llvm::isa<llvm::BitCastInst>(cast)
            : !extends || llvm::isa<llvm::LoadInst, llvm::CmpInst>(cast.getOperand(0));
    is_free ? rename(cast) : visitInstruction(cast);
  }

  void visitGetElementPtrInst(llvm::GetElementPtrInst& address) {
    // An access adds its own offset.
    const bool only_accessed = llvm::all_of(address.users(), [&](const llvm::User* user) {
      return llvm::getLoadStorePointerOperand(user) == &address;
    });
    only_accessed ? rename(address) : emit(address, issue::pointer_add);
  }

  void visitLoadInst(llvm::LoadInst& load) {
    const unsigned bytes = size_of(load.getType());
    const unsigned piece = piece_of(bytes, load.getAlign());
    emit(load, piece >= 16 ? issue::vector_load : issue::scalar_load,
         llvm::divideCeil(bytes, piece), Kind::load);
  }

  void visitStoreInst(llvm::StoreInst& store) {
    const unsigned bytes = size_of(store.getValueOperand()->getType());
    const unsigned piece = piece_of(bytes, store.getAlign());
    emit(store, piece < 4 ? issue::narrow_store : issue::store, llvm::divideCeil(bytes, piece),
         piece < 4 ? Kind::narrow_store : Kind::store);
  }

  void visitExtractElementInst(llvm::ExtractElementInst& extract) { emit(extract, issue::extract); }

  void visitInsertElementInst(llvm::InsertElementInst& insert) {
    const bool starts_broadcast = llvm::all_of(insert.users(), [](const llvm::User* user) {
      return llvm::getSplatValue(user) != nullptr;
    });
    starts_broadcast ? rename(insert) : emit(insert, issue::vector_move);
  }

  void visitShuffleVectorInst(llvm::ShuffleVectorInst& shuffle) {
    if (llvm::getSplatValue(&shuffle) != nullptr) return emit(shuffle, issue::vector_move);
    moves_whole_subregisters(shuffle) ? rename(shuffle) : visitInstruction(shuffle);
  }

  void visitIntrinsicInst(llvm::IntrinsicInst& call) {
    call.getType()->isVoidTy() ? rename(call) : visitInstruction(call);
  }

  void visitCallInst(llvm::CallInst& call) {
    if (const aie::Operation* row = compile::operation_of(call)) return emit_row(call, *row);
    if (const auto marker = compile::marker_of(call)) {
      return *marker == compile::Marker::event ? emit(call, issue::event, 1, Kind::event)
                                               : rename(call);
    }
    const auto* callee = llvm::dyn_cast<llvm::Function>(call.getCalledOperand());
    emit_call(call,
              callee != nullptr && callee->isDeclaration() ? routine_cycles(callee->getName()) : 0);
  }

  void visitTerminator(llvm::Instruction& terminator) {
    const bool falls_through = terminator.getNumSuccessors() == 1 &&
                               terminator.getSuccessor(0) == terminator.getParent()->getNextNode();
    if (!falls_through) emit(terminator, issue::jump, 1, Kind::jump);
  }

 private:
  unsigned size_of(llvm::Type* type) const {
    return type->isSized() ? layout_.getTypeStoreSize(type).getFixedValue() : 0;
  }

  unsigned piece_of(unsigned bytes, llvm::Align alignment) const {
    return aie::access_granule(target_, bytes, alignment.value());
  }

  // Halves of registers have names of their own, so joining or parting them costs nothing.
  bool moves_whole_subregisters(const llvm::ShuffleVectorInst& shuffle) const {
    const llvm::ArrayRef<int> mask = shuffle.getShuffleMask();
    const int run = subregister_bytes / size_of(shuffle.getType()->getElementType());
    for (int lane = 0; lane < std::ssize(mask); ++lane) {
      if (mask[lane] < 0) continue;
      const int before = lane % run == 0 ? -1 : mask[lane - 1];
      if (mask[lane] % run != lane % run || (before >= 0 && before + 1 != mask[lane])) return false;
    }
    return true;
  }

  Inputs inputs_of(const llvm::Instruction& instruction) {
    Inputs inputs;
    for (const llvm::Value* operand : instruction.operand_values()) {
      for (const unsigned producer : producers_.lookup(operand)) {
        inputs.push_back({producer, operand->getType() == instruction.getType()});
      }
    }
    return inputs;
  }

  // The result is its operands under another name.
  void rename(const llvm::Instruction& instruction) {
    llvm::SmallVector<unsigned, 4> producers;
    for (const auto& input : inputs_of(instruction)) {
      if (!llvm::is_contained(producers, input.producer)) producers.push_back(input.producer);
    }
    producers_[&instruction] = producers;
  }

  void emit(const llvm::Instruction& origin, aie::Issue issue, unsigned count = 1,
            Kind kind = Kind::plain) {
    const Inputs inputs = inputs_of(origin);
    for (unsigned piece = 0; piece < count; ++piece) {
      producers_[&origin].push_back(selected_.size());
      selected_.push_back({&origin, issue, kind, inputs});
    }
  }

  void emit_call(const llvm::Instruction& origin, std::uint32_t callee_cycles) {
    emit(origin, issue::jump, 1, Kind::call);
    selected_.back().callee_cycles = callee_cycles;
  }

  void emit_row(const llvm::CallInst& call, const aie::Operation& row) {
    const std::optional<aie::Issue>& issue = row.on(target_);
    if (!issue || (issue->slots == aie::slot::none && issue->latency == 0)) return rename(call);
    emit(call, *issue, 1, kind_of(row.effect));

    // Scalar float arithmetic is a trip through the vector unit: in by a move, out by another.
    if (call.getType()->isFloatingPointTy() && issue->slots != aie::slot::alu) {
      const unsigned in = selected_.size() - 1;
      MachineInstruction operation = selected_[in];
      selected_[in].issue = issue::vector_move;
      selected_[in].kind = Kind::plain;
      operation.inputs = {{in}};
      selected_.push_back(operation);
      selected_.push_back({&call, issue::extract, Kind::plain, {{in + 1}}});
      producers_[&call] = {in + 2};
    }
  }

  const llvm::DataLayout& layout_;
  aie::Architecture target_;
  std::vector<MachineInstruction> selected_;
  llvm::DenseMap<const llvm::Value*, llvm::SmallVector<unsigned, 4>> producers_;
};

}  // namespace

bool is_real_call(const llvm::Instruction& instruction) {
  if (!llvm::isa<llvm::CallInst>(instruction)) return !compile::helper_routine(instruction).empty();
  return !llvm::isa<llvm::IntrinsicInst>(instruction) &&
         compile::operation_of(instruction) == nullptr && !compile::marker_of(instruction);
}

InstructionSet real_instructions(const llvm::Function& function) {
  std::vector<const llvm::Instruction*> pending;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    const auto marker = compile::marker_of(instruction);
    const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    const bool only_informs = (marker && *marker != compile::Marker::event) ||
                              (intrinsic != nullptr && intrinsic->isAssumeLikeIntrinsic());
    if (instruction.isTerminator() || (instruction.mayHaveSideEffects() && !only_informs)) {
      pending.push_back(&instruction);
    }
  }
  InstructionSet real;
  while (!pending.empty()) {
    const llvm::Instruction* instruction = pending.back();
    pending.pop_back();
    if (!real.insert(instruction).second) continue;
    for (const llvm::Value* operand : instruction->operand_values()) {
      if (const auto* input = llvm::dyn_cast<llvm::Instruction>(operand)) pending.push_back(input);
    }
  }
  return real;
}

std::vector<MachineInstruction> select(const llvm::BasicBlock& block, const InstructionSet& real,
                                       aie::Architecture target) {
  return Selector(block.getDataLayout(), target).run(block, real);
}

}  // namespace tilesim::schedule
