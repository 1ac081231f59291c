#include "sim/compile/core_calls.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "sim/compile/places.hpp"
#include "sim/errors.hpp"

namespace tilesim::compile {
namespace {

bool share_a_register(const llvm::Type* a, const llvm::Type* b) {
  const auto is_word = [](const llvm::Type* type) {
    return type->isIntegerTy() && type->getIntegerBitWidth() <= 32;
  };
  return a == b || (is_word(a) && is_word(b));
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
  for (const llvm::Argument& parameter : callee.args()) {
    llvm::Value* given = call.getArgOperand(parameter.getArgNo());
    if (!share_a_register(given->getType(), parameter.getType())) {
      throw disagree("the type of parameter " + std::to_string(parameter.getArgNo() + 1));
    }
    arguments.push_back(builder.CreateIntCast(given, parameter.getType(), true));
  }
  llvm::Value* result = builder.CreateCall(&callee, arguments);
  if (!call.getType()->isVoidTy()) {
    if (!share_a_register(result->getType(), call.getType())) throw disagree("the result");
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
