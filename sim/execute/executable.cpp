#include "sim/execute/executable.hpp"

#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/TargetSelect.h>

#include <mutex>

#include "sim/errors.hpp"
#include "sim/execute/host_builder.hpp"
#include "sim/execute/host_module.hpp"
#include "sim/execute/translate_function.hpp"

namespace tilesim::execute {
namespace {

void check(llvm::Error error) {
  if (error)
    throw CannotBuild("the kernel cannot be made into host code: " + toString(std::move(error)));
}

template <class Value>
Value checked(llvm::Expected<Value> expected) {
  check(expected.takeError());
  return std::move(*expected);
}

// An EntryPoint that calls `guest`. Returns its symbol.
std::string add_entry_point(HostModule& host, const llvm::Function& guest) {
  llvm::Function* callee = host.function_for(guest);
  llvm::Type* nothing = llvm::Type::getVoidTy(callee->getContext());
  llvm::Function* entry = host.add_function(
      "entry", llvm::FunctionType::get(nothing, callee->getArg(0)->getType(), false));
  HostBuilder builder(*entry);
  llvm::SmallVector<llvm::Value*> arguments{builder.state()};
  for (const llvm::Argument& parameter : guest.args()) {
    llvm::Value* word =
        builder.CreateLoad(builder.getInt64Ty(), builder.word(parameter.getArgNo()));
    arguments.push_back(builder.from_word(word, host.type_for(parameter.getType())));
  }
  builder.CreateCall(callee, arguments);
  builder.CreateRetVoid();
  return entry->getName().str();
}

const llvm::Function& callable(const llvm::Module& module, const Signature& signature) {
  const auto refuse = [&](const std::string& what) {
    throw CannotBuild(to_string(signature.location) + ": an entry that " + what +
                      " is not modelled");
  };
  if (signature.returns_aggregate) refuse("returns a struct");
  if (signature.parameters.size() > max_arguments) refuse("has over 64 parameters");
  for (const Parameter& parameter : signature.parameters) {
    if (!parameter.is_buffer && !parameter.type)
      refuse("takes '" + parameter.declaration + "' by value");
  }
  const llvm::Function* function = module.getFunction(signature.symbol);
  if (function == nullptr || function->isDeclaration()) refuse("leaves no code");
  if (function->arg_size() != signature.parameters.size()) refuse("has hidden parameters");
  return *function;
}

std::vector<const llvm::Function*> global_initialisers(const llvm::Module& module) {
  std::vector<const llvm::Function*> functions;
  if (const llvm::GlobalVariable* list = module.getNamedGlobal("llvm.global_ctors")) {
    for (const llvm::Value* row : list->getInitializer()->operand_values()) {
      functions.push_back(llvm::cast<llvm::Function>(llvm::cast<llvm::User>(row)->getOperand(1)));
    }
  }
  return functions;
}

std::unique_ptr<llvm::orc::LLJIT> make_jit() {
  static std::once_flag initialised;
  std::call_once(initialised, [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
  });
  auto machine = checked(llvm::orc::JITTargetMachineBuilder::detectHost());
  machine.setCodeGenOptLevel(llvm::CodeGenOptLevel::Less);
  machine.getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
  return checked(llvm::orc::LLJITBuilder().setJITTargetMachineBuilder(std::move(machine)).create());
}

}  // namespace

Executable::Executable(const BuildRequest& request, Home home)
    : target(request.target), jit_(make_jit()) {
  llvm::orc::ThreadSafeContext context(std::make_unique<llvm::LLVMContext>());
  const compile::GuestProgram guest = compile::build_guest_program(request, *context.getContext());
  signatures = guest.entries;
  lines = guest.lines;
  warnings = guest.warnings;
  files = guest.files;

  const Globals addresses(*guest.module);
  globals = addresses.image();
  HostModule host(guest, addresses, sites_);
  host.is_in_array = home == Home::array;
  std::vector<std::pair<std::vector<EntryPoint>*, std::string>> symbols;
  symbols.reserve(signatures.size());
  for (const Signature& signature : signatures) {
    symbols.emplace_back(&entries, add_entry_point(host, callable(*guest.module, signature)));
  }
  for (const llvm::Function* function : global_initialisers(*guest.module)) {
    symbols.emplace_back(&initialisers, add_entry_point(host, *function));
  }
  for (llvm::Function& function : *guest.module) {
    if (!function.isDeclaration()) translate_function(function, host, ledger);
  }

  std::string flaws;
  llvm::raw_string_ostream stream(flaws);
  if (llvm::verifyModule(*host.module, &stream)) check(llvm::createStringError(flaws));
  check(jit_->addIRModule({std::move(host.module), context}));
  for (const auto& [list, symbol] : symbols) {
    list->push_back(checked(jit_->lookup(symbol)).toPtr<EntryPoint>());
  }
}

Executable::~Executable() = default;

}  // namespace tilesim::execute
