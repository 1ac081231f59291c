#include "sim/aie/compile/ir/reach.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace tilesim::compile {

Reached reached_from(llvm::ArrayRef<const llvm::Constant*> roots,
                     llvm::function_ref<void(const llvm::GlobalValue&, Reached&)> follow) {
  Reached reached;
  const auto reach = [&](const llvm::Value* value) {
    if (const auto* constant = llvm::dyn_cast_or_null<llvm::Constant>(value))
      reached.insert(constant);
  };
  llvm::for_each(roots, reach);
  for (std::size_t done = 0; done < reached.size();) {
    const llvm::Constant* next = reached[done++];
    llvm::for_each(next->operand_values(), reach);
    if (const auto* function = llvm::dyn_cast<llvm::Function>(next)) {
      for (const llvm::Instruction& instruction : llvm::instructions(function)) {
        llvm::for_each(instruction.operand_values(), reach);
      }
    }
    const auto* global = llvm::dyn_cast<llvm::GlobalValue>(next);
    if (global != nullptr && follow) follow(*global, reached);
  }
  return reached;
}

const llvm::Constant* initialisers_of(const llvm::Module& module) {
  return module.getNamedGlobal("llvm.global_ctors");
}

void drop_unreached(llvm::Module& module, std::span<const std::string> symbols) {
  llvm::SmallVector<const llvm::Constant*> roots{initialisers_of(module)};
  for (const std::string& symbol : symbols) roots.push_back(module.getNamedValue(symbol));
  const Reached reached = reached_from(roots);

  std::vector<llvm::GlobalValue*> unreached;
  for (llvm::GlobalValue& global : module.global_values()) {
    if (!reached.contains(&global)) unreached.push_back(&global);
  }
  for (llvm::GlobalValue* global : unreached) {
    global->replaceAllUsesWith(llvm::PoisonValue::get(global->getType()));
    global->eraseFromParent();
  }
}

}  // namespace tilesim::compile
