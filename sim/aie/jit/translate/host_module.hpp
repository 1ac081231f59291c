#pragma once

#include <llvm/IR/IRBuilder.h>

#include <deque>

#include "sim/aie/compile/guest_program.hpp"
#include "sim/aie/jit/runtime/globals.hpp"
#include "sim/aie/jit/runtime/image.hpp"
#include "sim/aie/jit/translate/site_facts.hpp"
#include "sim/aie/jit/translate/unset_facts.hpp"

namespace tilesim::jit {

class MachineCode;

/// The host module under construction, and how guest types, constants and functions map into it.
/// A pointer becomes 64 bits, as guest_pointer.hpp draws it. A bf16 becomes its 16 bits, so that
/// the host's code generator cannot touch them.
class HostModule {
 public:
  HostModule(const compile::GuestProgram& guest, const Globals& globals, Image& image);

  const compile::GuestProgram& guest;
  SiteFacts facts;
  UnsetFacts unset;
  RestrictTable& restricts;
  const MachineCode* machine_code = nullptr;
  bool is_in_array = false, is_traced = false;
  std::unique_ptr<llvm::Module> module;

  /// Null where the type is not modelled.
  llvm::Type* type_for(llvm::Type* guest_type) const;
  llvm::Constant* constant_for(llvm::Constant& guest_constant) const;
  /// Its first parameter is the GuestState.
  llvm::Function* function_for(const llvm::Function& guest_function);
  llvm::Function* add_function(const llvm::Twine& name, llvm::FunctionType* type) const;

  Site& add_site(SourceLocation place);

 private:
  const Globals& globals_;
  std::deque<Site>& sites_;
  llvm::DenseMap<const llvm::Function*, llvm::Function*> functions_;
};

}  // namespace tilesim::jit
