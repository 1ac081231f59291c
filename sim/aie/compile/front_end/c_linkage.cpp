#include "sim/aie/compile/front_end/c_linkage.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/Basic/SourceManager.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/IR/Module.h>

#include "sim/aie/guest_headers.hpp"

namespace tilesim::compile {

void give_c_linkage(clang::ASTContext& ast, clang::CodeGenerator& generator,
                    std::span<Signature> signatures) {
  llvm::Module& module = *generator.GetModule();
  for (const clang::Decl* declaration : ast.getTranslationUnitDecl()->noload_decls()) {
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
    if (function == nullptr || function->getIdentifier() == nullptr || function->isInlined() ||
        function->isTemplated() || !function->hasExternalFormalLinkage() ||
        is_guest_header(ast.getSourceManager().getFilename(function->getLocation()).str()))
      continue;
    const std::string mangled = generator.GetMangledName(function).str();
    llvm::Function* code = module.getFunction(mangled);
    if (code == nullptr || module.getNamedValue(function->getName()) != nullptr) continue;
    code->setName(function->getName());
    for (Signature& signature : signatures) {
      if (signature.symbol == mangled) signature.symbol = function->getName();
    }
  }
}

}  // namespace tilesim::compile
