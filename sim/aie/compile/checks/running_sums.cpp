#include "sim/aie/compile/checks/running_sums.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "sim/aie/compile/ir/machine_calls.hpp"

namespace tilesim::compile {
namespace {

using aie::Opcode;
using llvm::Instruction;
using llvm::Value;
using Values = llvm::SmallVector<Value*, 4>;

bool is_narrowing(const Value* value) {
  const aie::Operation* row = operation_of(*value);
  return row != nullptr && row->opcode == Opcode::to_bf16;
}

/// Of a factor, whose other lanes may be padding.
bool is_ones(const Value* value) {
  const auto* lanes = llvm::dyn_cast<llvm::Constant>(value);
  const auto* first = llvm::dyn_cast_or_null<llvm::ConstantFP>(
      lanes != nullptr ? lanes->getAggregateElement(0U) : nullptr);
  return first != nullptr && first->isExactlyValue(1);
}

/// The operands whose lanes an instruction only moves, or widens from bfloat16.
Values moved_by(Value* value) {
  auto* instruction = llvm::dyn_cast<Instruction>(value);
  if (instruction == nullptr) return {};
  if (const aie::Operation* row = operation_of(*value)) {
    if (row->flow != aie::Flow::moves && row->opcode != Opcode::from_bf16) return {};
    return Values(llvm::make_filter_range(llvm::cast<llvm::CallInst>(value)->args(),
                                          [](Value* it) { return it->getType()->isVectorTy(); }));
  }
  if (marker_of(*value)) return {instruction->getOperand(0)};
  switch (instruction->getOpcode()) {
    case Instruction::PHI: return Values(instruction->operand_values());
    case Instruction::Select: return {instruction->getOperand(1), instruction->getOperand(2)};
    case Instruction::InsertElement:
    case Instruction::ShuffleVector:
      return {instruction->getOperand(0), instruction->getOperand(1)};
    case Instruction::BitCast:
    case Instruction::ExtractElement:
    case Instruction::Freeze:
    case Instruction::Shl:
    case Instruction::Trunc:
    case Instruction::ZExt: return {instruction->getOperand(0)};
    default: return {};
  }
}

/// The operands that reach an instruction's result unscaled: also what it narrows, or adds to.
Values carried_by(Value* value) {
  const aie::Operation* row = operation_of(*value);
  if (row == nullptr) return moved_by(value);
  auto& call = llvm::cast<llvm::CallInst>(*value);
  if (is_narrowing(value)) return {call.getArgOperand(0)};
  if (!row->accumulates()) return moved_by(value);
  Values operands;
  for (const llvm::Use& operand : call.args()) {
    const unsigned index = operand.getOperandNo();
    const bool is_times_one =
        index < 2 && call.arg_size() > 2 && is_ones(call.getArgOperand(1 - index));
    if (operand->getType() == call.getType() || is_times_one) operands.push_back(operand);
  }
  return operands;
}

/// Each value that `from` comes from, with the one that it feeds on the way. The search does not go
/// past `limit`.
using Sources = llvm::SmallMapVector<Value*, Value*, 16>;
Sources trace(Value* from, Values (*operands_of)(Value*), const Value* limit) {
  // A sum's own steps are found first, and a long unrolled block must not take quadratic time.
  constexpr std::size_t most_values = 1024;
  Sources sources;
  sources.insert({from, nullptr});
  for (std::size_t done = 0; done < std::min(sources.size(), most_values); ++done) {
    Value* value = sources.begin()[done].first;
    if (value == limit) continue;
    for (Value* operand : operands_of(value)) sources.insert({operand, value});
  }
  return sources;
}

/// Where the vector starts that a call reads or writes some bytes of. Null unless it is a FIFO's
/// access, or one to a granule that follows the call which states its `intent`.
Value* unaligned_address(Instruction& call, bool writes) {
  if (is_call(call, writes ? Opcode::fifo_push : Opcode::fifo_pop)) return call.getOperand(0);
  if (!is_call(call, writes ? Opcode::store_granule : Opcode::load_granule)) return nullptr;
  const Value* object = llvm::getUnderlyingObject(call.getOperand(0), 0);
  for (Instruction* it = &call; it != nullptr; it = it->getPrevNode()) {
    if (is_call(*it, writes ? Opcode::mean_to_write : Opcode::mean_to_read) &&
        llvm::getUnderlyingObject(it->getOperand(0), 0) == object) {
      return it->getOperand(0);
    }
  }
  return nullptr;
}

class SumFinder {
 public:
  explicit SumFinder(llvm::Function& function) : dominators_(function) {}

  void through_variable(llvm::PHINode& variable) {
    // A sum that is added to on some trips alone comes back through further phis.
    llvm::SmallSetVector<Value*, 4> ends;
    ends.insert(&variable);
    for (std::size_t done = 0; done < ends.size(); ++done) {
      auto* end = llvm::dyn_cast<Instruction>(ends[done]);
      if (end == nullptr || (end != &variable && !dominators_.dominates(&variable, end))) continue;
      if (auto* merge = llvm::dyn_cast<llvm::PHINode>(end)) {
        ends.insert(merge->value_op_begin(), merge->value_op_end());
        continue;
      }
      for (Instruction* last : last_narrowings(end, &variable)) {
        const Sources sources = trace(last, carried_by, &variable);
        if (sources.contains(&variable)) mark(*end->getNextNode(), sources, &variable, end);
      }
    }
  }

  void through_memory(llvm::StoreInst& store) {
    Value* stored = store.getValueOperand();
    // A function returns a vector through memory, and its caller may copy that anywhere.
    const auto* result =
        llvm::dyn_cast<llvm::Argument>(llvm::getUnderlyingObject(store.getPointerOperand()));
    const bool is_returned = result != nullptr && result->hasStructRetAttr();
    const auto parts = last_narrowings(stored);
    for (unsigned part = 0; part < std::min(parts.size(), most_parts); ++part) {
      Instruction* last = parts[part];
      const Sources sources = trace(last, carried_by, nullptr);
      // Two pointers may prove to be one. Of the loads from an object, the nearest stands for all.
      llvm::SmallMapVector<const Value*, llvm::LoadInst*, 4> loads;
      for (const auto& [source, fed] : sources) {
        auto* load = llvm::dyn_cast<llvm::LoadInst>(source);
        if (load == nullptr || !dominators_.dominates(load, &store)) continue;
        const Value* address = load->getPointerOperand();
        llvm::LoadInst*& chosen = loads[llvm::getUnderlyingObject(address, 0)];
        if (chosen == nullptr || address == store.getPointerOperand()) chosen = load;
      }
      for (const auto& [object, load] : loads) {
        if (is_returned) {
          mark(store, sources, load, stored);
        } else {
          mark(store, sources, load, stored, load->getPointerOperand(), store.getPointerOperand(),
               part);
        }
      }
    }
  }

  /// What is loaded and stored is shifted, so the sum is taken where it is widened and narrowed.
  void through_unaligned_memory(llvm::CallInst& store) {
    Value* to = unaligned_address(store, true);
    if (to == nullptr) return;
    for (Instruction* last :
         last_narrowings(store.getArgOperand(is_call(store, Opcode::fifo_push) ? 3 : 1))) {
      auto& parts = unaligned_parts_[to];
      if (parts.size() == most_parts || !parts.insert(last)) continue;
      const Sources sources = trace(last, carried_by, nullptr);
      llvm::SmallPtrSet<const Value*, 4> widened;
      for (const auto& [source, fed] : sources) {
        auto* load = llvm::dyn_cast<llvm::CallInst>(source);
        Value* from = load != nullptr ? unaligned_address(*load, false) : nullptr;
        if (from == nullptr || !dominators_.dominates(load, &store)) continue;
        Value* step = load;
        while (step != last && !is_call(*sources.lookup(step), Opcode::from_bf16))
          step = sources.lookup(step);
        if (step != last && dominators_.dominates(step, &store) && widened.insert(step).second)
          mark(store, sources, step, last, from, to, parts.size() - 1);
      }
    }
  }

  void through_caller(llvm::ReturnInst& exit) {
    if (exit.getReturnValue() == nullptr) return;
    for (Instruction* last : last_narrowings(exit.getReturnValue())) {
      const Sources sources = trace(last, carried_by, nullptr);
      for (llvm::Argument& parameter : exit.getFunction()->args()) {
        if (sources.contains(&parameter)) mark(exit, sources, &parameter, exit.getReturnValue());
      }
    }
  }

  /// A loop that was unrolled whole leaves a chain of narrowings. They come in the order of the
  /// code.
  void in_straight_code(llvm::ArrayRef<Instruction*> narrowings) {
    // A shorter one can drift far enough only in the worst case, and in no mode that rounds to
    // nearest.
    constexpr unsigned least_steps = 8;
    struct Link {
      unsigned steps = 1;
      Instruction* previous = nullptr;
      bool is_last = true;
    };
    llvm::DenseMap<const Value*, Link> links;
    for (Instruction* narrowing : narrowings) {
      Link link;
      const auto up_to_a_narrowing = [](Value* it) {
        return is_narrowing(it) ? Values() : carried_by(it);
      };
      for (const auto& [source, fed] :
           trace(narrowing->getOperand(0), up_to_a_narrowing, nullptr)) {
        const auto earlier = links.find(source);
        if (earlier != links.end() && earlier->second.steps >= link.steps &&
            source->getType() == narrowing->getType() && dominators_.dominates(source, narrowing)) {
          link = {earlier->second.steps + 1, llvm::cast<Instruction>(source)};
        }
      }
      if (link.previous != nullptr) links[link.previous].is_last = false;
      links[narrowing] = link;
    }
    for (Instruction* last : narrowings) {
      if (!links[last].is_last || links[last].steps < least_steps || in_loops_.contains(last))
        continue;
      Values steps;
      for (Instruction* step = last; step != nullptr; step = links[step].previous)
        steps.push_back(step);
      std::ranges::reverse(steps);
      // It ends on another value than it starts from, so each time is a new sum.
      emit(*last->getNextNode(),
           {nowhere(*last), nowhere(*last), number(*last, 0), number(*last, 0), number(*last, 1)},
           steps);
    }
  }

 private:
  // One store may hold the results of several narrowings, each a part of it.
  static constexpr std::size_t most_parts = 4;

  static Value* nowhere(const Value& beside) {
    return llvm::ConstantPointerNull::get(llvm::PointerType::get(beside.getContext(), 0));
  }

  static Value* number(const Value& beside, unsigned value) {
    return llvm::ConstantInt::get(llvm::Type::getInt16Ty(beside.getContext()), value);
  }

  static void emit(Instruction& at, Values operands, llvm::ArrayRef<Value*> narrowings) {
    for (Value* step : narrowings)
      operands.append({llvm::cast<Instruction>(step)->getOperand(0), step});
    llvm::IRBuilder<> builder(&at);
    builder.SetCurrentDebugLocation(llvm::cast<Instruction>(narrowings.back())->getDebugLoc());
    emit_marker(builder, Marker::sum_step, operands);
  }

  static llvm::SmallVector<Instruction*> last_narrowings(Value* end, const Value* limit = nullptr) {
    llvm::SmallVector<Instruction*> narrowings;
    for (const auto& [source, fed] : trace(end, moved_by, limit)) {
      if (is_narrowing(source)) narrowings.push_back(llvm::cast<Instruction>(source));
    }
    return narrowings;
  }

  /// An unrolled loop narrows several times between `before` and `after`, and the marker has each.
  void mark(Instruction& at, const Sources& sources, Value* before, Value* after,
            Value* from = nullptr, Value* to = nullptr, unsigned part = 0) {
    auto* last = llvm::cast<Instruction>(sources.front().first);
    const auto bits = [](const Value* value) {
      return value->getType()->getPrimitiveSizeInBits().getFixedValue();
    };
    if (bits(before) != bits(after) || bits(after) == 0 || bits(after) % 16 != 0 ||
        bits(after) > 8 * aie::Register::capacity || !dominators_.dominates(last, &at)) {
      return;
    }
    Values steps;
    for (Value* step = before; step != nullptr; step = sources.lookup(step)) {
      if (is_narrowing(step) && step->getType() == last->getType() &&
          dominators_.dominates(step, &at)) {
        steps.push_back(step);
      }
    }
    if (llvm::isa<llvm::PHINode>(before)) in_loops_.insert(last);
    if (from == nullptr) from = to = nowhere(at);
    emit(at, {from, to, number(at, part), before, after}, steps);
  }

  llvm::DominatorTree dominators_;
  llvm::DenseMap<const Value*, llvm::SmallSetVector<const Value*, 4>>
      unaligned_parts_;  ///< By address.
  llvm::SmallPtrSet<const Value*, 8>
      in_loops_;  ///< Narrowings that a loop's variable goes through.
};

}  // namespace

void mark_running_sums(llvm::Function& function) {
  std::vector<Instruction*> original;
  for (Instruction& instruction : llvm::instructions(function)) original.push_back(&instruction);
  const auto narrowings = llvm::to_vector(llvm::make_filter_range(original, is_narrowing));
  if (narrowings.empty()) return;
  SumFinder finder(function);
  for (Instruction* it : original) {
    if (auto* variable = llvm::dyn_cast<llvm::PHINode>(it)) finder.through_variable(*variable);
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(it)) finder.through_memory(*store);
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(it)) finder.through_unaligned_memory(*call);
    if (auto* exit = llvm::dyn_cast<llvm::ReturnInst>(it)) finder.through_caller(*exit);
  }
  finder.in_straight_code(narrowings);
}

}  // namespace tilesim::compile
