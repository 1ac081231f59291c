#include "sim/aie/compile/by_value.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace tilesim::compile {

void copy_by_value_arguments(llvm::Function& function) {
  for (llvm::Argument& parameter : function.args()) parameter.removeAttr(llvm::Attribute::ByVal);
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    for (unsigned index = 0; call != nullptr && index < call->arg_size(); ++index) {
      llvm::Type* type = call->getAttributes().getParamByValType(index);
      if (type == nullptr) continue;
      const llvm::Align alignment = call->getParamAlign(index).valueOrOne();
      llvm::AllocaInst* copy =
          llvm::IRBuilder<>(&function.getEntryBlock().front()).CreateAlloca(type);
      copy->setAlignment(alignment);

      llvm::IRBuilder<> builder(call);
      builder.CreateLifetimeStart(copy);
      builder.CreateMemCpy(copy, alignment, call->getArgOperand(index), alignment,
                           function.getDataLayout().getTypeAllocSize(type));
      llvm::IRBuilder<>(call->getNextNode()).CreateLifetimeEnd(copy);
      call->setArgOperand(index, copy);
      call->removeParamAttr(index, llvm::Attribute::ByVal);
    }
  }
}

}  // namespace tilesim::compile
