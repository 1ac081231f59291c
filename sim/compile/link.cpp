#include "sim/compile/link.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

#include "sim/compile/core_calls.hpp"
#include "sim/errors.hpp"

namespace tilesim::compile {
namespace {

void forbid_inlining_across(std::span<const std::unique_ptr<llvm::Module>> modules) {
  llvm::StringSet<> imported;
  for (const auto& module : modules) {
    for (const llvm::Function& function : *module) {
      if (function.isDeclaration()) imported.insert(function.getName());
    }
  }
  for (const auto& module : modules) {
    for (llvm::Function& function : *module) {
      if (function.isDeclaration() || !imported.contains(function.getName())) continue;
      function.removeFnAttr(llvm::Attribute::AlwaysInline);
      function.addFnAttr(llvm::Attribute::NoInline);
    }
  }
}

void refuse_duplicates(std::span<const std::unique_ptr<llvm::Module>> modules) {
  llvm::StringMap<std::string> defined_in;
  for (const auto& module : modules) {
    for (const llvm::GlobalValue& global : module->global_values()) {
      if (global.isDeclaration() || !global.hasExternalLinkage()) continue;
      const auto [first, is_new] = defined_in.try_emplace(global.getName(), module->getName());
      if (!is_new) {
        throw CannotBuild("'" + llvm::demangle(global.getName()) + "' is defined both by " +
                          first->second + " and by " + module->getName().str());
      }
    }
  }
}

}  // namespace

std::unique_ptr<llvm::Module> link(std::vector<std::unique_ptr<llvm::Module>> modules) {
  refuse_duplicates(modules);
  forbid_inlining_across(modules);
  llvm::Linker linker(*modules.front());
  for (auto& module : llvm::drop_begin(modules)) {
    if (linker.linkInModule(std::move(module))) throw CannotBuild("the sources do not link");
  }
  reconcile_core_calls(*modules.front());
  return std::move(modules.front());
}

void drop_unreached(llvm::Module& module, std::span<const Signature> entries) {
  llvm::SetVector<llvm::Constant*> reached;
  const auto reach = [&](llvm::Value* value) {
    if (auto* constant = llvm::dyn_cast_or_null<llvm::Constant>(value)) reached.insert(constant);
  };
  for (const Signature& entry : entries) reach(module.getFunction(entry.symbol));
  reach(module.getNamedGlobal("llvm.global_ctors"));
  for (std::size_t done = 0; done < reached.size();) {
    llvm::Constant* next = reached[done++];
    llvm::for_each(next->operand_values(), reach);
    if (auto* function = llvm::dyn_cast<llvm::Function>(next)) {
      for (llvm::Instruction& instruction : llvm::instructions(function)) {
        llvm::for_each(instruction.operand_values(), reach);
      }
    }
  }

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
