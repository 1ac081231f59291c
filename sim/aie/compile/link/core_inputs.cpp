#include "sim/aie/compile/link/core_inputs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "sim/aie/compile/ir/places.hpp"
#include "sim/aie/compile/link/machine_code_inputs.hpp"
#include "sim/aie/traps.hpp"

namespace tilesim::compile {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

// A design may give the folder that its build leaves the object in, and IR where it merges one.
bool is_called(const Source& source, fs::path name) {
  if (!source.object.empty()) return name == source.object || name.filename() == source.object;
  if (name.extension() == ".ll" || name.extension() == ".bc") name.replace_extension(".o");
  return name.filename() == source.path.filename().replace_extension(".o");
}

bool is_among(const Object& object, const Names& names) {
  return llvm::any_of(names, [&](const auto& name) { return is_called(*object.source, name); });
}

SourceLocation first_call(const llvm::Function& core, const std::string& symbol) {
  for (const llvm::Instruction& instruction : llvm::instructions(core)) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call != nullptr && call->getCalledOperand()->getName() == symbol) return place_of(*call);
  }
  return place_of(core);
}

void check_callee(const std::string& symbol, const Names& named_for_it, const llvm::Function& core,
                  const LinkInputs& inputs, std::span<const Object> sources) {
  const auto defines = [&](const llvm::Module* module) {
    const llvm::Function* function = module->getFunction(symbol);
    return definition_in(*module, symbol) != nullptr ||
           (function != nullptr && is_machine_code(*function));
  };
  if (llvm::any_of(inputs.objects, defines)) return;

  const auto definer = std::ranges::find_if(sources, defines, &Object::module);
  const std::string elsewhere =
      definer == sources.end() ? "" : "; " + definer->source->path.string() + " defines it";
  const auto is_known = [&](const std::string& name) {
    return llvm::any_of(sources, [&](const Object& each) { return is_called(*each.source, name); });
  };
  if (!named_for_it.empty() && llvm::all_of(named_for_it, is_known)) {
    throw CannotLink({trap::missing_symbol, first_call(core, symbol), 1,
                      fmt::format("'{}' is not in {}, so the core cannot be linked{}", symbol,
                                  fmt::join(named_for_it, " or "), elsewhere)});
  }
  if (!elsewhere.empty() && llvm::none_of(inputs.library, defines)) {
    throw CannotBuild(fmt::format(
        "{}: no source that this core links defines '{}'{}, but as an object that only others "
        "name. Give it again, with ,object={}",
        to_string(first_call(core, symbol)), symbol, elsewhere,
        named_for_it.empty() ? "NAME" : *named_for_it.begin()));
  }
}

}  // namespace

LinkInputs inputs_of(const ProgramLink& program, const DesignLink& design,
                     const llvm::Module& bodies, std::span<const Object> sources) {
  Names names = program.link.objects;
  for (const auto& [symbol, object] : program.link.callees) {
    if (!object.name.empty()) names.insert(object.name);
  }
  LinkInputs inputs{{&bodies}};
  for (const Object& object : sources) {
    if (is_among(object, names)) inputs.objects.push_back(object.module);
    if (!is_among(object, design.named)) inputs.library.push_back(object.module);
  }
  for (const auto& [symbol, object] : program.link.callees) {
    check_callee(symbol, object.name.empty() ? program.link.objects : Names{object.name},
                 *bodies.getFunction(program.entries.front()), inputs, sources);
    if (object.merges) inputs.merged.push_back(symbol);
  }
  return inputs;
}

}  // namespace tilesim::compile
