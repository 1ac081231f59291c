#include "sim/aie/jit/translate/restrict_facts.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "sim/aie/compile/checks/local_restrict.hpp"
#include "sim/aie/compile/ir/machine_calls.hpp"
#include "sim/aie/compile/ir/objects.hpp"
#include "sim/aie/jit/runtime/guest_state.hpp"

namespace tilesim::jit {
namespace {

using llvm::Instruction;
using llvm::Value;
using Values = llvm::SetVector<const Value*>;

// The accesses that go through a restrict pointer, or those that are to stay clear of it.
struct Side {
  std::vector<const Instruction*> accesses;
  llvm::MapVector<const Value*, bool> objects;  // True where one is written.

  void add(const Instruction& access, llvm::ArrayRef<const Value*> reached) {
    accesses.push_back(&access);
    for (const Value* object : reached) objects[object] |= access.mayWriteToMemory();
  }
};

struct Promise {
  std::string local;
  Side through, clear;
};

// By the parameter or the scope that makes each.
using Promises = llvm::MapVector<const void*, Promise>;

bool is_given(const Value* object) { return llvm::isa<llvm::Argument, llvm::GlobalValue>(object); }
bool is_known(const Value* object) {
  return is_given(object) || llvm::isa<llvm::AllocaInst>(object);
}

llvm::SmallVector<llvm::AliasScopeNode> scopes_in(const Instruction& access, unsigned kind) {
  llvm::SmallVector<llvm::AliasScopeNode> scopes;
  const llvm::MDNode* list = access.getMetadata(kind);
  for (unsigned at = 0; list != nullptr && at < list->getNumOperands(); ++at) {
    const llvm::AliasScopeNode scope(llvm::cast<llvm::MDNode>(list->getOperand(at)));
    if (scope.getName() != compile::second_scope_name) scopes.push_back(scope);
  }
  return scopes;
}

void add_access(const Instruction& access, const Value& pointer, Promises& promises) {
  const auto objects = compile::objects_of(pointer);
  for (const llvm::Argument& parameter : access.getFunction()->args()) {
    if (!parameter.hasNoAliasAttr() || !llvm::all_of(objects, is_given)) continue;
    if (!llvm::is_contained(objects, &parameter)) {
      promises[&parameter].clear.add(access, objects);
    } else if (objects.size() == 1) {
      promises[&parameter].through.add(access, objects);
    }
  }
  const auto through = scopes_in(access, llvm::LLVMContext::MD_alias_scope);
  for (const llvm::AliasScopeNode& scope : through) {
    // With several of one domain, it goes through one of them, and there is no telling which.
    const auto is_sibling = [&](const auto& other) {
      return other.getDomain() == scope.getDomain();
    };
    if (llvm::count_if(through, is_sibling) > 1) continue;
    Promise& promise = promises[scope.getNode()];
    promise.through.add(access, objects);
    if (llvm::StringRef name = scope.getName(); name.consume_front(compile::local_restrict_prefix))
      promise.local = name.split(':').first;
  }
  for (const llvm::AliasScopeNode& scope : scopes_in(access, llvm::LLVMContext::MD_noalias))
    promises[scope.getNode()].clear.add(access, objects);
}

// Straight-line code whose last access needs the results of all the others has only one order.
bool has_one_order(const llvm::Function& function, llvm::ArrayRef<const Instruction*> accesses) {
  if (function.size() != 1 || accesses.empty()) return false;
  Values needed;
  needed.insert(accesses.back());
  for (std::size_t done = 0; done < needed.size(); ++done) {
    if (const auto* instruction = llvm::dyn_cast<Instruction>(needed[done]))
      needed.insert(instruction->value_op_begin(), instruction->value_op_end());
  }
  return llvm::all_of(accesses.drop_back(), [&](const Instruction* access) {
    return !access->mayWriteToMemory() && needed.contains(access);
  });
}

// Whether any bytes could break it. It adds what decides that to `facts` and `pointers`.
bool could_break(const Promise& promise, RestrictFunction& facts, Values& pointers) {
  bool could = false;
  for (const auto& [own, is_written] : promise.through.objects) {
    for (const auto& [other, is_overwritten] : promise.clear.objects) {
      if (!is_written && !is_overwritten) continue;
      if (own == other || !is_known(own) || !is_known(other)) {
        could = facts.always_risks = true;
      } else if (is_given(own) && is_given(other)) {
        could = true;
        pointers.insert(own);
        pointers.insert(other);
      }
    }
  }
  return could;
}

// Adds the arguments that these values are computed from. False if they come from more than that.
bool add_arguments_behind(Values values, Values& arguments) {
  for (std::size_t done = 0; done < values.size(); ++done) {
    const Value* value = values[done];
    if (const auto* instruction = llvm::dyn_cast<Instruction>(value)) {
      if (instruction->mayReadFromMemory()) return false;
      values.insert(instruction->value_op_begin(), instruction->value_op_end());
    } else if (llvm::isa<llvm::Argument>(value)) {
      if (!value->getType()->isIntOrPtrTy() || value->getType()->getScalarSizeInBits() > 64)
        return false;
      arguments.insert(value);
    }
  }
  return true;
}

}  // namespace

RestrictFacts::RestrictFacts(llvm::Function& function, RestrictTable& table) {
  Promises promises;
  Values steering;
  std::vector<const Instruction*> accesses;
  for (const Instruction& instruction : llvm::instructions(function)) {
    if (llvm::isa<llvm::BranchInst, llvm::SwitchInst>(instruction)) steering.insert(&instruction);
    const Value* pointer = compile::accessed_pointer(instruction);
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (pointer != nullptr && !llvm::isa<llvm::IntrinsicInst>(instruction) &&
        (call == nullptr || !compile::marker_of(*call))) {
      add_access(instruction, *pointer, promises);
      accesses.push_back(&instruction);
    }
  }
  if (has_one_order(function, accesses)) return;

  RestrictFunction facts;
  Values words;
  for (const auto& [maker, promise] : promises) {
    if (!could_break(promise, facts, words)) continue;
    const std::uint32_t scope = facts.scopes.emplace_back(numbers_[maker] = table.locals.size());
    table.locals.push_back(promise.local);
    for (const Instruction* access : promise.through.accesses)
      scopes_[access].through.push_back(scope);
    for (const Instruction* access : promise.clear.accesses)
      scopes_[access].clear_of.push_back(scope);
  }
  if (facts.scopes.empty()) return;

  for (const auto& [access, scopes] : scopes_) {
    steering.insert(compile::accessed_pointer(*access));
    // Such as the length of a memset.
    const auto* call = llvm::dyn_cast<llvm::CallInst>(access);
    if (call != nullptr && compile::operation_of(*call) == nullptr)
      steering.insert(call->value_op_begin(), call->value_op_end());
  }
  facts.pointer_count = words.size();
  Values arguments;
  facts.follows_arguments = add_arguments_behind(std::move(steering), arguments);
  for (const llvm::Argument& parameter : function.args()) {
    if (facts.follows_arguments && arguments.contains(&parameter)) words.insert(&parameter);
  }
  if (words.size() > max_arguments) {
    facts = {.scopes = std::move(facts.scopes), .always_risks = true};
    words.clear();
  }
  for (const Value* word : words) entry_words.push_back(const_cast<Value*>(word));
  number = table.functions.size();
  table.functions.push_back(std::move(facts));
}

std::optional<std::uint32_t> RestrictFacts::renewed_by(const Instruction& instruction) const {
  const auto* start = llvm::dyn_cast<llvm::NoAliasScopeDeclInst>(&instruction);
  if (start == nullptr) return std::nullopt;
  const auto found = numbers_.find(llvm::cast<llvm::MDNode>(start->getScopeList()->getOperand(0)));
  return found == numbers_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace tilesim::jit
