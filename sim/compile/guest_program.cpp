#include "sim/compile/guest_program.hpp"

#include <fmt/format.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>

#include "sim/compile/by_value.hpp"
#include "sim/compile/checks.hpp"
#include "sim/compile/front_end.hpp"
#include "sim/compile/integer_checks.hpp"
#include "sim/compile/legalise.hpp"
#include "sim/compile/line_markers.hpp"
#include "sim/compile/link.hpp"
#include "sim/compile/loop_hints.hpp"
#include "sim/compile/machine_calls.hpp"
#include "sim/compile/places.hpp"
#include "sim/compile/read_signatures.hpp"
#include "sim/compile/running_sums.hpp"
#include "sim/compile/surprises.hpp"
#include "sim/compile/vendor_accesses.hpp"
#include "sim/errors.hpp"

namespace tilesim::compile {
namespace {

// Gives each loop an entry block and exit blocks of its own, for its prologue and epilogue.
void isolate_loops(llvm::Function& function) {
  llvm::DominatorTree dominators(function);
  llvm::LoopInfo loops(dominators);
  for (llvm::Loop* loop : std::vector(loops.begin(), loops.end())) {
    llvm::simplifyLoop(loop, &dominators, &loops, nullptr, nullptr, nullptr, false);
  }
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

TranslationUnit translate_and_link(const BuildRequest& request, llvm::LLVMContext& context) {
  if (request.sources.empty()) throw BadRequest("there is no source to compile");
  TranslationUnit all;
  std::vector<std::unique_ptr<llvm::Module>> modules;
  for (const Source& source : request.sources) {
    TranslationUnit unit = translate(source, request, context);
    modules.push_back(std::move(unit.module));
    llvm::append_range(all.signatures, unit.signatures);
    llvm::append_range(all.chess_hints, unit.chess_hints);
    all.warnings += unit.warnings;
    all.files.merge(unit.files);
    all.sightings.merge(unit.sightings);
  }
  all.module = link(std::move(modules));
  return all;
}

GuestProgram finish(TranslationUnit sources, const std::vector<std::string>& entries,
                    const BuildRequest& request) {
  GuestProgram program{.target = request.target,
                       .max_stages = request.max_stages,
                       .module = std::move(sources.module),
                       .chess_hints = std::move(sources.chess_hints),
                       .warnings = std::move(sources.warnings),
                       .files = std::move(sources.files),
                       .sightings = std::move(sources.sightings)};
  for (const std::string& name : entries) {
    program.entries.push_back(find_entry(sources.signatures, name));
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
    explain_vendor_accesses(function);
    if (request.records_lines && is_users(function)) mark_lines(function, program.lines);
    insert_checks(function);
    copy_by_value_arguments(function);
  }
  program.failed_pragmas = optimise(module, request.target);
  for (llvm::Function& function : module) inline_judges(function);
  drop_unreached(module, program.entries);
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    legalise(function);
    isolate_loops(function);
    mark_integer_surprises(function);
    mark_running_sums(function);
  }
  return program;
}

}  // namespace

GuestProgram build_guest_program(const BuildRequest& request, llvm::LLVMContext& context) {
  return finish(translate_and_link(request, context), request.entries, request);
}

std::string code_text(const BuildRequest& request) {
  llvm::LLVMContext context;
  const GuestProgram program = build_guest_program(request, context);
  llvm::StripDebugInfo(*program.module);
  program.module->setModuleIdentifier("");
  program.module->setSourceFileName("");
  std::string text;
  llvm::raw_string_ostream(text) << *program.module;
  return text;
}

std::vector<GuestProgram> build_each_entry(const BuildRequest& request,
                                           llvm::LLVMContext& context) {
  const TranslationUnit all = translate_and_link(request, context);
  std::vector<GuestProgram> programs;
  for (const std::string& asked : request.entries) {
    for (const std::string& name :
         asked.empty() ? entry_names(all.signatures) : std::vector{asked}) {
      programs.push_back(
          finish({llvm::CloneModule(*all.module), all.signatures, all.chess_hints, all.warnings},
                 {name}, request));
    }
  }
  return programs;
}

}  // namespace tilesim::compile
