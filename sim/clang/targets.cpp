#include "sim/clang/targets.hpp"

#include <llvm/Support/TargetSelect.h>

#include <mutex>

namespace tilesim::compile {

void register_targets() {
  static std::once_flag registered;
  std::call_once(registered, [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    LLVMInitializeRISCVTargetInfo();
    LLVMInitializeRISCVTargetMC();
    LLVMInitializeRISCVDisassembler();
  });
}

}  // namespace tilesim::compile
