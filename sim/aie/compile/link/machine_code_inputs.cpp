#include "sim/aie/compile/link/machine_code_inputs.hpp"

#include <fmt/format.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>

#include "sim/aie/binary/exports.hpp"
#include "sim/aie/binary/linker.hpp"
#include "sim/aie/binary/read_objects.hpp"
#include "sim/aie/traps.hpp"
#include "sim/clang/read_signatures.hpp"
#include "sim/errors.hpp"

namespace tilesim::compile {
namespace {

constexpr llvm::StringLiteral attribute = "tilesim-machine-code";

}  // namespace

bool is_machine_code(const llvm::Function& function) { return function.hasFnAttribute(attribute); }

TranslationUnit MachineCodeInputs::read(const Source& source, aie::Architecture target,
                                        llvm::LLVMContext& context) {
  const std::string name = source.path, contents = text_of(source);
  TranslationUnit unit;
  unit.module = std::make_unique<llvm::Module>(name, context);
  binary::Objects& objects = objects_[unit.module.get()];
  for (binary::Object& object : binary::read_objects(name, contents, target)) {
    binary::prefix_symbols(object, source.prefix, source.prefixed);
    llvm::append_range(unit.signatures, binary::signatures_of(object));
    for (const auto& [line, message] : object.errors)
      unit.findings.push_back({trap::truncated_immediate, {name, line}, 1, message});
    objects.push_back(std::make_shared<binary::Object>(std::move(object)));
  }
  unit.files[name] = contents;
  for (const Signature& function : unit.signatures) {
    if (binary::definer_of(objects, function.symbol) == nullptr) continue;
    auto callee = unit.module->getOrInsertFunction(function.symbol, llvm::Type::getVoidTy(context));
    llvm::cast<llvm::Function>(callee.getCallee())->addFnAttr(attribute);
  }
  return unit;
}

binary::Objects MachineCodeInputs::take_from(LinkInputs& inputs) const {
  binary::Objects taken;
  for (std::vector<const llvm::Module*>* modules : {&inputs.objects, &inputs.library}) {
    std::erase_if(*modules, [&](const llvm::Module* module) {
      const auto found = objects_.find(module);
      if (found != objects_.end()) llvm::append_range(taken, found->second);
      return found != objects_.end();
    });
  }
  // An archive's members only supply what the others lack.
  std::ranges::stable_partition(taken, [](const auto& object) { return !object->is_member; });
  return taken;
}

std::vector<std::string> machine_code_roots(std::span<const Signature> entries,
                                            std::span<const llvm::Module* const> modules,
                                            const binary::Objects& objects) {
  std::vector<std::string> roots;
  for (const Signature& entry : entries) {
    if (entry.is_machine_code) roots.push_back(entry.symbol);
  }
  for (const llvm::Module* module : modules) {
    for (const llvm::GlobalObject& global : module->global_objects()) {
      const std::string name = global.getName().str();
      if (global.isDeclaration() && binary::definer_of(objects, name) != nullptr)
        roots.push_back(name);
    }
  }
  return roots;
}

// Each side may bring in more of the other, so this goes on until neither does.
std::vector<Part> resolve_with_machine_code(const LinkInputs& inputs, GuestProgram& program,
                                            std::vector<std::string>& symbols) {
  std::vector<Finding> findings;
  std::vector<Part> parts = resolve_symbols(inputs, symbols, findings);
  std::vector<const llvm::Module*> modules(parts.size());
  std::ranges::transform(parts, modules.begin(), [](auto& part) { return part.module.get(); });
  const binary::Linker linker(program.machine_code,
                              machine_code_roots(program.entries, modules, program.machine_code));
  const std::size_t known = symbols.size();
  for (const std::string& symbol : linker.imports()) {
    if (!llvm::is_contained(symbols, symbol)) symbols.push_back(symbol);
  }
  if (symbols.size() != known) return resolve_with_machine_code(inputs, program, symbols);
  llvm::append_range(program.findings, findings);
  return parts;
}

GuestProgram lone_executable(const binary::Object& executable, const std::string& entry,
                             llvm::LLVMContext& context) {
  GuestProgram program{.target = executable.architecture,
                       .max_stages = 0,
                       .module = std::make_unique<llvm::Module>(executable.name, context)};
  program.entries = {find_entry(binary::signatures_of(executable), entry)};
  program.machine_code = {std::make_shared<binary::Object>(executable)};
  return program;
}

void bind_machine_code(llvm::Module& module, const binary::Objects& objects) {
  for (llvm::Function& function : module) {
    const binary::Object* definer = binary::definer_of(objects, function.getName().str());
    if (definer == nullptr) continue;
    if (function.isDeclaration()) {
      function.addFnAttr(attribute);
      function.addFnAttr(llvm::Attribute::NoBuiltin);
    } else if (function.hasExternalLinkage() && !definer->is_member) {
      throw CannotBuild(fmt::format("'{}' is defined both by {} and by {}",
                                    llvm::demangle(function.getName()), module.getName().str(),
                                    definer->name));
    }
  }
}

}  // namespace tilesim::compile
