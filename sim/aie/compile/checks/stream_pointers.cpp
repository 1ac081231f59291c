#include "sim/aie/compile/checks/stream_pointers.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

#include "sim/aie/compile/checks/surprises.hpp"
#include "sim/aie/compile/ir/machine_calls.hpp"
#include "sim/aie/compile/ir/objects.hpp"
#include "sim/aie/traps.hpp"

namespace tilesim::compile {
namespace {

using aie::Opcode;
using llvm::CallInst;
using llvm::Instruction;
using llvm::PHINode;
using llvm::Value;

/// The count that a call is given beside its pointer. Null for the call that asks for that count.
Value* count_given(const CallInst& call) {
  return call.arg_size() > 1 ? call.getArgOperand(1) : nullptr;
}

/// What a call gives, if its operands show that.
Value* answer_of(const CallInst& call) {
  Value* pointer = call.getArgOperand(0);
  Value* held = count_given(call);
  if (held != nullptr && match(held, llvm::PatternMatch::m_Zero())) return pointer;
  if (!is_call(*pointer, Opcode::stream_pointer)) return nullptr;
  const auto& maker = llvm::cast<CallInst>(*pointer);
  if (held == nullptr) return count_given(maker);
  return held == count_given(maker) ? maker.getArgOperand(0) : nullptr;
}

/// A call whose operands are phis becomes a phi of calls, each of which may then cancel.
bool cancel_calls_of(llvm::Function& function, Opcode opcode) {
  std::vector<CallInst*> pending;
  for (Instruction& instruction : llvm::instructions(function)) {
    if (is_call(instruction, opcode)) pending.push_back(llvm::cast<CallInst>(&instruction));
  }
  llvm::DenseMap<std::pair<Value*, Value*>, PHINode*> merges;
  const auto merge_for = [&](const CallInst& call) -> Value* {
    auto* pointer = llvm::dyn_cast<PHINode>(call.getArgOperand(0));
    auto* held = llvm::dyn_cast_or_null<PHINode>(count_given(call));
    if (pointer == nullptr || (count_given(call) != nullptr &&
                               (held == nullptr || held->getParent() != pointer->getParent()))) {
      return nullptr;
    }
    PHINode*& merge = merges[{pointer, held}];
    if (merge != nullptr) return merge;
    merge = PHINode::Create(call.getType(), 2, "", pointer->getIterator());
    for (llvm::BasicBlock* before : pointer->blocks()) {
      if (merge->getBasicBlockIndex(before) >= 0) {
        merge->addIncoming(merge->getIncomingValueForBlock(before), before);
        continue;
      }
      auto* copy = llvm::cast<CallInst>(call.clone());
      copy->insertBefore(before->getTerminator());
      copy->setArgOperand(0, pointer->getIncomingValueForBlock(before));
      if (held != nullptr) copy->setArgOperand(1, held->getIncomingValueForBlock(before));
      merge->addIncoming(copy, before);
      pending.push_back(copy);
    }
    return merge;
  };

  bool changed = false;
  for (std::size_t done = 0; done < pending.size();) {  // It grows meanwhile.
    CallInst& call = *pending[done++];
    Value* answer = answer_of(call);
    if (answer == nullptr) answer = merge_for(call);
    if (answer == nullptr || answer->getType() != call.getType()) continue;
    call.replaceAllUsesWith(answer);
    call.eraseFromParent();
    changed = true;
  }
  return changed;
}

/// It may also have come through memory, or into or out of a function.
bool may_be_a_streams(const Value& pointer) {
  // A step is a use of the pointer that it starts from, and that is judged.
  if (!pointer.getType()->isPointerTy() || llvm::isa<llvm::GetElementPtrInst>(pointer))
    return false;
  return llvm::any_of(objects_of(pointer), [](const Value* object) {
    if (const auto* parameter = llvm::dyn_cast<llvm::Argument>(object))
      return !parameter->getParent()->use_empty();
    return llvm::isa<llvm::LoadInst, CallInst, llvm::ExtractValueInst>(object) &&
           !is_call(*object, Opcode::stream_next_byte);
  });
}

/// False where the pointer is only passed on, or is given back to its stream.
bool reads_address(const llvm::Use& use) {
  const Value& user = *use.getUser();
  if (llvm::isa<llvm::StoreInst>(user))
    return use.getOperandNo() == llvm::StoreInst::getPointerOperandIndex();
  if (operation_of(user) != nullptr)
    return !is_call(user, Opcode::stream_next_byte) && !is_call(user, Opcode::stream_held);
  return llvm::isa<llvm::LoadInst, llvm::GetElementPtrInst, llvm::ICmpInst, llvm::PtrToIntInst,
                   llvm::IntrinsicInst>(user);
}

}  // namespace

bool cancel_stream_pointers(llvm::Function& function) {
  const bool found_counts = cancel_calls_of(function, Opcode::stream_held);
  return cancel_calls_of(function, Opcode::stream_next_byte) || found_counts;
}

void mark_stream_pointer_uses(llvm::Module& module) {
  const auto makes_pointers = [](const llvm::Function& function) {
    return llvm::any_of(function.users(),
                        [](auto* user) { return is_call(*user, Opcode::stream_pointer); });
  };
  if (llvm::none_of(module, makes_pointers)) return;

  std::vector<llvm::Use*> uses;
  for (llvm::Function& function : module) {
    for (Instruction& instruction : llvm::instructions(function)) {
      for (llvm::Use& use : instruction.operands()) {
        if (reads_address(use) && may_be_a_streams(*use)) uses.push_back(&use);
      }
    }
  }
  const Trap trap{trap::assumed_semantics.id, Severity::warning,
                  "step in the pop itself, as pop_seek does, flush first, or make a pointer from "
                  "the buffer's address"};
  for (llvm::Use* use : uses) {
    llvm::IRBuilder<> builder(llvm::cast<Instruction>(use->getUser()));
    Value* held = emit_operation(builder, Opcode::stream_held, builder.getInt32Ty(), {use->get()});
    emit_surprise(builder, held, builder.CreateIsNotNull(held), trap,
                  "this uses a stream's pointer, which is off by what its FIFO holds");
  }
}

}  // namespace tilesim::compile
