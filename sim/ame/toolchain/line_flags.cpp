#include "sim/ame/toolchain/line_flags.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

#include "sim/base/files.hpp"
#include "sim/clang/line_starts.hpp"
#include "sim/errors.hpp"

namespace tilesim::compile {

void add_line_flags(const std::string& ir_file, const std::vector<std::string>& system_dirs,
                    std::map<std::string, SourceLocation>& lines) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic error;
  const std::unique_ptr<llvm::Module> module = llvm::parseIRFile(ir_file, error, context);
  if (!module) throw CannotBuild("clang made invalid IR\n" + error.getMessage().str());

  for (llvm::Function& function : *module) {
    const llvm::DISubprogram* source = function.getSubprogram();
    if (source == nullptr || source->getLine() == 0 ||
        llvm::any_of(system_dirs, [&](std::string_view dir) {
          return source->getFilename().starts_with(dir);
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
