#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sim/compile/build_request.hpp"
#include "sim/compile/chess_hints.hpp"
#include "sim/compile/signature.hpp"

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace tilesim::compile {

struct TranslationUnit {
  std::unique_ptr<llvm::Module> module;  ///< Not yet optimised.
  std::vector<Signature> signatures;
  std::vector<ChessHint> chess_hints;
  std::string warnings;
};

/// Compiles one source as Peano's clang would. Throws CannotBuild with clang's diagnostics.
TranslationUnit translate(const Source& source, const BuildRequest& request,
                          llvm::LLVMContext& context);

}  // namespace tilesim::compile
