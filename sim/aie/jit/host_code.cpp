#include "sim/aie/jit/host_code.hpp"

#include <fmt/format.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/ExecutionEngine/Orc/CompileUtils.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Pass.h>
#include <llvm/Transforms/Scalar.h>

#include "isa/host.hpp"
#include "sim/aie/jit/code_memory.hpp"
#include "sim/aie/jit/split_blocks.hpp"
#include "sim/base/cache.hpp"
#include "sim/base/resources.hpp"
#include "sim/clang/large_stack.hpp"
#include "sim/clang/targets.hpp"
#include "sim/errors.hpp"

namespace tilesim::jit {
namespace {

using llvm::orc::JITTargetMachineBuilder;

void check(llvm::Error error) {
  if (error)
    throw CannotBuild("the kernel cannot be made into host code: " + toString(std::move(error)));
}

template <class Value>
Value checked(llvm::Expected<Value> expected) {
  check(expected.takeError());
  return std::move(*expected);
}

const JITTargetMachineBuilder& host_machine() {
  static const JITTargetMachineBuilder host = [] {
    compile::register_targets();
    auto machine = checked(JITTargetMachineBuilder::detectHost());
    if (machine.getTargetTriple().isX86() && host_level() != HostLevel::avx512) {
      machine.setCPU(host_level() == HostLevel::avx2 ? "x86-64-v3" : "x86-64").setFeatures("");
    }
    machine.setRelocationModel(llvm::Reloc::PIC_).setCodeModel(llvm::CodeModel::Small);
    machine.getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
    return machine;
  }();
  return host;
}

std::string cache_key(std::string_view key, Tier tier) {
  return fmt::format("{} {} {} {} {}", key, static_cast<int>(tier), own_stamp(),
                     host_machine().getCPU(), host_machine().getFeatures().getString());
}

std::string object_file(Tier tier, const std::function<void(llvm::Module&)>& finish,
                        std::string_view bitcode) {
  const auto machine =
      checked(JITTargetMachineBuilder(host_machine())
                  .setCodeGenOptLevel(tier == Tier::baseline ? llvm::CodeGenOptLevel::None
                                                             : llvm::CodeGenOptLevel::Default)
                  .createTargetMachine());
  llvm::LLVMContext context;
  const auto module = bitcode.empty() ? std::make_unique<llvm::Module>("host", context)
                                      : checked(llvm::parseBitcodeFile({bitcode, "host"}, context));
  module->setDataLayout(machine->createDataLayout());
  finish(*module);
  split_long_blocks(*module, tier);
  if (tier == Tier::optimised) {
    std::string flaws;
    llvm::raw_string_ostream stream(flaws);
    if (llvm::verifyModule(*module, &stream)) check(llvm::createStringError(flaws));
    llvm::legacy::PassManager passes;
    passes.add(llvm::createEarlyCSEPass());
    passes.run(*module);
  }
  return checked(llvm::orc::SimpleCompiler(*machine)(*module))->getBuffer().str();
}

}  // namespace

HostCode::HostCode() = default;
HostCode::~HostCode() = default;

bool HostCode::add_from_cache(std::string_view key, Tier tier) {
  const std::optional<CacheEntry> object = find_in_cache(cache_key(key, tier));
  if (object) load(object->contents);
  return object.has_value();
}

void HostCode::add(std::string_view key, Tier tier,
                   const std::function<void(llvm::Module&)>& finish, std::string_view bitcode) {
  if (add_from_cache(key, tier)) return;
  std::string object;
  compile::on_large_stack([&] { object = object_file(tier, finish, bitcode); });
  put_in_cache(cache_key(key, tier), object);
  load(object);
}

void HostCode::load(std::string_view object) {
  if (!jit_) {
    auto process = checked(llvm::orc::SelfExecutorProcessControl::Create(
        nullptr, std::make_unique<llvm::orc::InPlaceTaskDispatcher>(), make_code_memory()));
    jit_ = checked(llvm::orc::LLJITBuilder()
                       .setExecutorProcessControl(std::move(process))
                       .setJITTargetMachineBuilder(host_machine())
                       .create());
  }
  check(jit_->addObjectFile(llvm::MemoryBuffer::getMemBufferCopy(object)));
}

void* HostCode::address_of(const std::string& symbol) const {
  return checked(jit_->lookup(symbol)).toPtr<void*>();
}

}  // namespace tilesim::jit
