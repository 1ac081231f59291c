#include "sim/aie/jit/translate/unset_facts.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "sim/aie/compile/ir/machine_calls.hpp"
#include "sim/aie/compile/ir/objects.hpp"
#include "sim/aie/schedule/device_function.hpp"

namespace tilesim::jit {
namespace {

using compile::Marker;
using compile::objects_of;
using llvm::Instruction;
using llvm::Value;

// A message names no more, which also bounds the rounds of the analysis.
constexpr std::size_t most_locals = 3;

bool fits_a_register(const llvm::Type& type) {
  return type.isPointerTy() || ((type.isIntOrIntVectorTy() || type.isFPOrFPVectorTy()) &&
                                type.getPrimitiveSizeInBits() <= 8 * aie::Register::capacity);
}

// The optimiser freezes what it computes ahead of a test, so that proves no use.
bool only_computes(const Instruction& instruction) {
  if (const aie::Operation* row = compile::operation_of(instruction))
    return row->effect == aie::Effect::pure || row->effect == aie::Effect::reads_modes;
  if (compile::marker_of(instruction)) return true;
  if (llvm::isa<llvm::CallInst>(instruction))
    return llvm::isa<llvm::IntrinsicInst>(instruction) && !instruction.mayReadOrWriteMemory();
  return !llvm::isa<llvm::FreezeInst, llvm::AllocaInst, llvm::LoadInst>(instruction);
}

}  // namespace

UnsetFacts::UnsetFacts(const compile::GuestProgram& program) : names_(program.unset_locals) {
  const auto is_fill = [](const llvm::Function& function) {
    const auto marker = compile::marker_of(function);
    return marker == Marker::unset || marker == Marker::unset_bytes;
  };
  if (llvm::none_of(*program.module, is_fill)) return;

  std::vector<const Instruction*> code;
  for (const llvm::Function& function : *program.module) {
    const auto real = schedule::real_instructions(function);
    for (const Instruction& instruction : llvm::instructions(function)) {
      if (real.contains(&instruction) || compile::marker_of(instruction) == Marker::unset_bytes)
        code.push_back(&instruction);
    }
  }
  do {
    has_changed_ = false;
    for (const Instruction* instruction : code) follow(*instruction);
  } while (has_changed_);
}

void UnsetFacts::follow(const Instruction& instruction) {
  const auto marker = compile::marker_of(instruction);
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  Locals locals;
  if (marker == Marker::unset || marker == Marker::unset_bytes) {
    const auto* number = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(0));
    locals = {number != nullptr ? number->getZExtValue() : names_.size()};
    if (marker == Marker::unset_bytes) hold_at(*instruction.getOperand(1), locals);
  } else if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
    hold_at(*store->getPointerOperand(), values_.lookup(store->getValueOperand()));
  } else if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
    locals = held_at(*load->getPointerOperand());
  } else if (only_computes(instruction)) {
    for (const Value* operand : instruction.operand_values()) locals.merge(values_.lookup(operand));
  } else if (callee != nullptr && callee->isDeclaration()) {
    if (callee->getName() == "memmove" || callee->getName() == "memcpy")
      hold_at(*call->getArgOperand(0), held_at(*call->getArgOperand(1)));
  } else if (callee != nullptr) {
    // The callee sees the caller's locals, and may leave its own in them.
    for (const auto& [argument, parameter] : llvm::zip(call->args(), callee->args())) {
      if (!parameter.getType()->isPointerTy()) continue;
      hold_at(parameter, held_at(*argument));
      if (parameter.hasStructRetAttr()) hold_at(*argument, held_at(parameter));
    }
  }
  if (!locals.empty() && fits_a_register(*instruction.getType()))
    add(values_[&instruction], locals);
}

UnsetFacts::Locals UnsetFacts::held_at(const Value& pointer) const {
  Locals locals;
  for (const Value* object : objects_of(pointer)) locals.merge(objects_.lookup(object));
  return locals;
}

void UnsetFacts::hold_at(const Value& pointer, const Locals& locals) {
  if (locals.empty()) return;
  for (const Value* object : objects_of(pointer)) {
    if (llvm::isa<llvm::AllocaInst, llvm::Argument>(object)) add(objects_[object], locals);
  }
}

void UnsetFacts::add(Locals& to, const Locals& locals) {
  for (const std::uint64_t local : locals) {
    if (to.size() < most_locals) has_changed_ |= to.insert(local).second;
  }
}

std::string UnsetFacts::names_behind(const Value& value) const {
  std::set<std::string> names;
  for (const std::uint64_t local : values_.lookup(&value))
    names.insert(local < names_.size() ? names_[local] : "a local");
  return llvm::join(names, " or ");
}

}  // namespace tilesim::jit
