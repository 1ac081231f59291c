#pragma once

#include <memory>

#include "sim/aie/compile/front_end/chess_hints.hpp"
#include "sim/clang/dependencies.hpp"
#include "sim/clang/syntax_tree.hpp"
#include "sim/compile/build_request.hpp"
#include "sim/compile/signature.hpp"
#include "sim/report/finding.hpp"

namespace tilesim::compile {

struct TranslationUnit {
  std::unique_ptr<llvm::Module> module;  ///< Not yet optimised.
  std::vector<Signature> signatures;
  std::vector<ChessHint> chess_hints;
  std::string warnings;
  std::map<std::filesystem::path, std::string> files = {};  ///< The user's, as they were read.
  Dependencies dependencies = {};
  std::vector<Finding> findings = {};
};

/// Throws BadRequest if it cannot be read.
std::string text_of(const Source& source);

/// Compiles one source as Peano's clang would. Throws CannotBuild with clang's diagnostics.
TranslationUnit translate(const Source& source, const BuildRequest& request,
                          llvm::LLVMContext& context, const AstReader& reader = {});

}  // namespace tilesim::compile
