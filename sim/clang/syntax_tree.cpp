#include "sim/clang/syntax_tree.hpp"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/ASTUnit.h>
#include <clang/Tooling/Tooling.h>

#include "sim/clang/large_stack.hpp"

namespace tilesim::compile {
namespace {

/// Inline assembly may have the constraints of another compiler, which only the build can judge.
class ErrorWatch : public clang::DiagnosticConsumer {
 public:
  bool has_errors = false;

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override {
    has_errors |= level >= clang::DiagnosticsEngine::Error &&
                  diagnostic.getID() != clang::diag::err_asm_invalid_input_constraint &&
                  diagnostic.getID() != clang::diag::err_asm_invalid_output_constraint;
  }
};

}  // namespace

bool read_syntax(const std::string& compiler, const std::vector<std::string>& flags,
                 const std::string& path, const std::string& text, const AstReader& reader) {
  bool is_sound = false;
  on_large_stack([&] {
    ErrorWatch watch;
    const auto unit = clang::tooling::buildASTFromCodeWithArgs(
        text, flags, path, compiler, std::make_shared<clang::PCHContainerOperations>(),
        clang::tooling::getClangStripDependencyFileAdjuster(), {}, &watch);
    is_sound = unit && !watch.has_errors;
    if (is_sound) reader(unit->getASTContext());
  });
  return is_sound;
}

}  // namespace tilesim::compile
