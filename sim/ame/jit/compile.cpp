#include <fmt/format.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/ExecutionEngine/Orc/CompileUtils.h>
#include <llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Pass.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar.h>
#include <llvm/Transforms/Utils.h>

#include "isa/host.hpp"
#include "sim/ame/jit/host_code.hpp"
#include "sim/ame/jit/translate.hpp"
#include "sim/base/files.hpp"
#include "sim/base/resources.hpp"
#include "sim/clang/targets.hpp"
#include "sim/errors.hpp"

namespace tilesim::hart_jit {
namespace {

std::string rows_file() { return resource("riscv/usual_rows.bc"); }

void check(llvm::Error error) {
  if (error) throw CannotBuild("the hart's code cannot be compiled: " + toString(std::move(error)));
}

template <class Value>
Value checked(llvm::Expected<Value> expected) {
  check(expected.takeError());
  return std::move(*expected);
}

/// Scalar code gains nothing from more than x86-64-v3.
std::string host_cpu() { return host_level() >= HostLevel::avx2 ? "x86-64-v3" : "generic"; }

std::unique_ptr<llvm::TargetMachine> host_machine() {
  compile::register_targets();
  llvm::orc::JITTargetMachineBuilder machine{llvm::Triple(llvm::sys::getProcessTriple())};
  machine.setCPU(host_cpu())
      .setRelocationModel(llvm::Reloc::PIC_)
      .setCodeModel(llvm::CodeModel::Small);
  machine.getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
  return checked(machine.createTargetMachine());
}

}  // namespace

std::string compile_region(const Region& region, const std::map<std::size_t, Lag>& lags,
                           const Target& target) {
  static const std::string rows = read_file(rows_file(), 1 << 24);
  const auto machine = host_machine();
  llvm::LLVMContext context;
  context.setDiscardValueNames(true);
  const auto module = checked(llvm::getLazyBitcodeModule({rows, "rows"}, context));
  llvm::Function& function = translate(region, lags, target, *module);
  llvm::legacy::FunctionPassManager passes(module.get());
  passes.add(llvm::createTargetTransformInfoWrapperPass(machine->getTargetIRAnalysis()));
  passes.add(llvm::createCFGSimplificationPass());
  passes.add(llvm::createPromoteMemoryToRegisterPass());
  passes.add(llvm::createEarlyCSEPass());
  passes.add(llvm::createInstructionCombiningPass());
  passes.add(llvm::createCFGSimplificationPass());
  passes.doInitialization();
  passes.run(function);
  return checked(llvm::orc::SimpleCompiler(*machine)(*module))->getBuffer().str();
}

const std::string& compiler_stamp() {
  static const std::string stamp =
      fmt::format("{} {} {}", own_stamp(), file_stamp(rows_file()), host_cpu());
  return stamp;
}

}  // namespace tilesim::hart_jit
