#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sim/clang/llvm_fwd.hpp"
#include "sim/report/finding.hpp"

// A linker for IR. Symbols are resolved first, so that only what a program needs is optimised, and
// the parts are joined afterwards, so that nothing is inlined or folded from one into another.
namespace tilesim::compile {

/// Puts `prefix` before each symbol that the module defines for others, or before `only` that one.
void prefix_symbols(llvm::Module& module, const std::string& prefix, const std::string& only);

/// Null unless the module defines the symbol for others.
const llvm::GlobalValue* definition_in(const llvm::Module& module, const std::string& symbol);

struct LinkInputs {
  std::vector<const llvm::Module*> objects;
  std::vector<const llvm::Module*> library = {};  ///< Supplies the symbols that no object defines.
  std::vector<std::string> merged = {};           ///< Functions to inline into the first object.
};

/// What a program needs of one source.
struct Part {
  std::unique_ptr<llvm::Module> module;
  std::vector<std::string> exports;  ///< The entries, and what other parts refer to.
};

/// Throws CannotBuild where two definitions could serve.
std::vector<Part> resolve_symbols(const LinkInputs& inputs, std::span<const std::string> entries,
                                  std::vector<Finding>& findings);

/// Each part keeps its own inline functions and templates. A device's linker would keep one of each
/// name, so there is a finding where they differ.
Part join(std::vector<Part> parts, std::vector<Finding>& findings);

}  // namespace tilesim::compile
