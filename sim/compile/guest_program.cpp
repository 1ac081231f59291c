#include "sim/compile/guest_program.hpp"

#include <fmt/format.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

#include "sim/compile/checks.hpp"
#include "sim/compile/front_end.hpp"
#include "sim/compile/legalise.hpp"
#include "sim/compile/link.hpp"
#include "sim/compile/loop_hints.hpp"
#include "sim/compile/machine_calls.hpp"
#include "sim/compile/optimise.hpp"
#include "sim/compile/places.hpp"
#include "sim/errors.hpp"

namespace tilesim::compile {
namespace {

Signature find_entry(const std::vector<Signature>& defined, const std::string& name) {
  const bool any_extern_c = std::ranges::any_of(defined, &Signature::is_extern_c);
  std::vector<Signature> matches;
  std::vector<std::string> candidates;
  for (const Signature& function : defined) {
    const bool is_candidate = function.is_extern_c || !any_extern_c;
    if (is_candidate) candidates.push_back(function.name);
    if (name.empty() ? is_candidate : function.name == name) matches.push_back(function);
  }
  if (matches.size() == 1) return matches.front();
  if (candidates.empty()) {
    throw BadRequest("the source defines no function to call; does it need a -D flag?");
  }
  const std::string list = fmt::to_string(fmt::join(candidates, ", "));
  if (name.empty()) throw BadRequest(fmt::format("choose a function with --entry: {}", list));
  if (matches.empty()) {
    throw BadRequest(fmt::format("there is no entry '{}'; the source defines: {}", name, list));
  }
  throw BadRequest(fmt::format("'{}' is overloaded; wrap the one you mean in extern \"C\"", name));
}

void collect_loops(const llvm::Function& function, std::vector<SourceLoop>& loops) {
  for (const llvm::BasicBlock& block : function) {
    const llvm::MDNode* id = block.getTerminator()->getMetadata(llvm::LLVMContext::MD_loop);
    if (id == nullptr || id->getNumOperands() < 3) continue;
    const auto* start = llvm::dyn_cast<llvm::DILocation>(id->getOperand(1));
    const auto* end = llvm::dyn_cast<llvm::DILocation>(id->getOperand(2));
    if (start == nullptr || end == nullptr) continue;
    loops.push_back(
        {{start->getFilename().str(), start->getLine(), start->getColumn()}, end->getLine()});
  }
}

}  // namespace

GuestProgram build_guest_program(const BuildRequest& request, llvm::LLVMContext& context) {
  if (request.sources.empty()) throw BadRequest("there is no source to compile");
  GuestProgram program{request.target, request.max_stages, nullptr, {}, {}, {}};
  std::vector<std::unique_ptr<llvm::Module>> modules;
  std::vector<Signature> defined;
  for (const Source& source : request.sources) {
    TranslationUnit unit = translate(source, request, context);
    modules.push_back(std::move(unit.module));
    defined.insert(defined.end(), unit.signatures.begin(), unit.signatures.end());
    program.warnings += unit.warnings;
  }
  program.module = link(std::move(modules));
  for (const std::string& name : request.entries) {
    program.entries.push_back(find_entry(defined, name));
  }

  llvm::Module& module = *program.module;
  drop_unreached(module, program.entries);
  std::string flaws;
  llvm::raw_string_ostream stream(flaws);
  if (llvm::verifyModule(module, &stream)) throw CannotBuild("clang made invalid IR\n" + flaws);

  bind_machine_calls(module);
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    recover_trip_promises(function);
    if (is_users(function)) collect_loops(function, program.loops);
    insert_checks(function);
  }
  optimise(module);
  drop_unreached(module, program.entries);
  for (llvm::Function& function : module) legalise(function);
  return program;
}

}  // namespace tilesim::compile
