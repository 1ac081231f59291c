#pragma once

#include <map>

#include "sim/aie/compile/front_end/front_end.hpp"
#include "sim/aie/compile/guest_program.hpp"
#include "sim/aie/compile/link/link.hpp"

namespace tilesim::compile {

/// Whether it is only declared here, and machine code defines it.
bool is_machine_code(const llvm::Function& function);

/// The sources that are objects, archives, executables or assembly. For the linker, a module that
/// declares its functions stands for each.
class MachineCodeInputs {
 public:
  TranslationUnit read(const Source& source, aie::Architecture target, llvm::LLVMContext& context);

  /// Takes the modules that stand for machine code out of the inputs, and returns that code.
  binary::Objects take_from(LinkInputs& inputs) const;

 private:
  std::map<const llvm::Module*, binary::Objects> objects_;
};

/// The entries that are machine code, and its functions and variables that these modules use.
std::vector<std::string> machine_code_roots(std::span<const Signature> entries,
                                            std::span<const llvm::Module* const> modules,
                                            const binary::Objects& objects);

/// As resolve_symbols, and with all that machine code needs of the sources, which `symbols` gains.
std::vector<Part> resolve_with_machine_code(const LinkInputs& inputs, GuestProgram& program,
                                            std::vector<std::string>& symbols);

/// A program that has nothing else.
GuestProgram lone_executable(const binary::Object& executable, const std::string& entry,
                             llvm::LLVMContext& context);

/// Marks the functions that a linked module leaves to machine code, before anything is optimised.
void bind_machine_code(llvm::Module& module, const binary::Objects& objects);

}  // namespace tilesim::compile
