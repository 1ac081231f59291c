#include "sim/compile/riscv_source.hpp"

#include <clang/Frontend/ASTUnit.h>
#include <clang/Tooling/Tooling.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

#include "sim/compile/large_stack.hpp"
#include "sim/compile/line_markers.hpp"
#include "sim/compile/places.hpp"
#include "sim/data/files.hpp"
#include "sim/errors.hpp"

namespace tilesim::compile {

bool read_syntax(const std::string& compiler, const std::vector<std::string>& flags,
                 const std::string& path, const std::string& text,
                 const std::function<void(clang::ASTContext&)>& reader) {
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

void add_line_flags(const std::string& ir_file, const std::vector<std::string>& system_dirs,
                    std::map<std::string, SourceLocation>& lines) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic error;
  const std::unique_ptr<llvm::Module> module = llvm::parseIRFile(ir_file, error, context);
  if (!module) throw CannotBuild("clang made invalid IR\n" + error.getMessage().str());

  for (llvm::Function& function : *module) {
    if (!is_users(function) || llvm::any_of(system_dirs, [&](std::string_view dir) {
          return function.getSubprogram()->getFilename().starts_with(dir);
        })) {
      continue;
    }
    for (const auto& [first, place] : line_starts(function)) {
      llvm::IRBuilder<> builder(first);
      const std::string symbol = "__tilesim_line_" + std::to_string(lines.size());
      auto* flag =
          llvm::cast<llvm::GlobalVariable>(module->getOrInsertGlobal(symbol, builder.getInt8Ty()));
      flag->setInitializer(builder.getInt8(0));
      flag->setSection(".bss." + symbol);
      builder.CreateStore(builder.getInt8(1), flag);
      lines[symbol] = place;
    }
  }
  std::string marked;
  llvm::raw_string_ostream stream(marked);
  module->print(stream, nullptr);
  replace_file(ir_file, marked);
}

}  // namespace tilesim::compile
