#include "sim/clang/syntax_tree.hpp"

#include <clang/Frontend/ASTUnit.h>
#include <clang/Tooling/Tooling.h>

#include "sim/clang/large_stack.hpp"

namespace tilesim::compile {

bool read_syntax(const std::string& compiler, const std::vector<std::string>& flags,
                 const std::string& path, const std::string& text, const AstReader& reader) {
  bool is_sound = false;
  on_large_stack([&] {
    clang::IgnoringDiagConsumer silence;
    const auto unit = clang::tooling::buildASTFromCodeWithArgs(
        text, flags, path, compiler, std::make_shared<clang::PCHContainerOperations>(),
        clang::tooling::getClangStripDependencyFileAdjuster(), {}, &silence);
    is_sound = unit && !unit->getDiagnostics().hasErrorOccurred();
    if (is_sound) reader(unit->getASTContext());
  });
  return is_sound;
}

}  // namespace tilesim::compile
