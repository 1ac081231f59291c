#include "sim/aie/compile/link/core_calls.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "sim/aie/compile/ir/places.hpp"
#include "sim/errors.hpp"

namespace tilesim::compile {
namespace {

bool is_word(const llvm::Type* type) {
  return type->isIntegerTy() && type->getIntegerBitWidth() <= 32;
}

// Peano passes a 64-bit integer in two registers, the low word first.
bool is_low_word_of(const llvm::Type* taken, const llvm::Type* given) {
  return is_word(taken) && given->isIntegerTy(64);
}

bool can_take(const llvm::Type* taken, const llvm::Type* given) {
  return taken == given || (is_word(taken) && is_word(given)) || is_low_word_of(taken, given);
}

// Pointers and scalars each fill registers of their own, so only the order within each kind
// matters. With this many arguments, both kinds might go on to share the stack.
constexpr unsigned arguments_on_one_stack = 12;

// Null, where the call has none left of that parameter's kind.
llvm::Value* take_argument(const llvm::Argument& parameter, bool by_position,
                           llvm::SmallVectorImpl<llvm::Value*>& left) {
  auto* const found = llvm::find_if(left, [&](const llvm::Value* given) {
    return by_position || given->getType()->isPointerTy() == parameter.getType()->isPointerTy();
  });
  if (found == left.end()) return nullptr;
  llvm::Value* given = *found;
  left.erase(found);
  return given;
}

void reconcile(llvm::CallInst& call, llvm::Function& callee) {
  const auto disagree = [&](const std::string& what) {
    return CannotBuild(to_string(place_of(call)) + ": the design and " +
                       to_string(place_of(callee)) + " disagree on " + what + " of '" +
                       callee.getName().str() + "'");
  };
  if (call.arg_size() < callee.arg_size()) throw disagree("the number of parameters");
  llvm::IRBuilder<> builder(&call);
  llvm::SmallVector<llvm::Value*> arguments;
  llvm::SmallVector<llvm::Value*> left(call.args());
  unsigned cut_short = 0;
  for (const llvm::Argument& parameter : callee.args()) {
    llvm::Value* given = take_argument(parameter, call.arg_size() >= arguments_on_one_stack, left);
    const unsigned number = parameter.getArgNo() + 1;
    if (given == nullptr || !can_take(parameter.getType(), given->getType()))
      throw disagree("the type of parameter " + std::to_string(number));
    // The high word would arrive as the next scalar. Pointers have registers of their own.
    if (cut_short != 0 && !given->getType()->isPointerTy()) {
      throw disagree("the width (an index or an i64 takes two registers) of parameter " +
                     std::to_string(cut_short));
    }
    if (is_low_word_of(parameter.getType(), given->getType())) cut_short = number;
    arguments.push_back(builder.CreateIntCast(given, parameter.getType(), true));
  }
  llvm::Value* result = builder.CreateCall(&callee, arguments);
  if (!call.getType()->isVoidTy()) {
    if (!can_take(call.getType(), result->getType())) throw disagree("the result");
    call.replaceAllUsesWith(builder.CreateIntCast(result, call.getType(),
                                                  !callee.hasRetAttribute(llvm::Attribute::ZExt)));
  }
  call.eraseFromParent();
}

}  // namespace

void reconcile_core_calls(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (!function.getName().starts_with(core_prefix)) continue;
    for (llvm::Instruction& instruction :
         llvm::make_early_inc_range(llvm::instructions(function))) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      auto* callee = call ? llvm::dyn_cast<llvm::Function>(call->getCalledOperand()) : nullptr;
      if (callee != nullptr && callee->getFunctionType() != call->getFunctionType())
        reconcile(*call, *callee);
    }
  }
}

}  // namespace tilesim::compile
