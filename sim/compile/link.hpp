#pragma once

#include <memory>
#include <span>
#include <vector>

#include "sim/compile/signature.hpp"

namespace llvm {
class Module;
}

namespace tilesim::compile {

/// Joins the modules as a linker would: nothing is inlined from one into another.
std::unique_ptr<llvm::Module> link(std::vector<std::unique_ptr<llvm::Module>> modules);

/// Drops whatever the entries do not reach, as --gc-sections does.
void drop_unreached(llvm::Module& module, std::span<const Signature> entries);

}  // namespace tilesim::compile
