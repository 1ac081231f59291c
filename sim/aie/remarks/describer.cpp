#include "sim/aie/remarks/describer.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>

#include "sim/aie/compile/ir/reach.hpp"
#include "sim/aie/compile/link/machine_code_inputs.hpp"
#include "sim/aie/jit/runtime/library.hpp"
#include "sim/aie/remarks/findings.hpp"
#include "sim/aie/remarks/levers.hpp"
#include "sim/aie/remarks/machine_code.hpp"
#include "sim/aie/schedule/plan.hpp"

namespace tilesim::remarks {
namespace {

std::size_t strip_and_hash(llvm::Module& module) {
  llvm::StripDebugInfo(module);
  module.setModuleIdentifier("");
  module.setSourceFileName("");
  std::string text;
  llvm::raw_string_ostream(text) << module;
  return std::hash<std::string>()(text);
}

}  // namespace

Describer::Describer(const compile::GuestProgram& program, report::FindingLog& log)
    : program_(program), log_(log), calls_(routine_calls(program)) {
  for (llvm::Function& function : *program.module) {
    if (!function.isDeclaration()) plan(function);
  }
  for (const Finding& finding : program.findings)
    log.note(finding.trap, finding.place, finding.message);
  note_broken_promises(*program.module, log);
  code_hash_ = strip_and_hash(*program.module);
}

void Describer::plan(llvm::Function& function) {
  const auto plan = schedule::plan_function(function, program_.target, program_.max_stages);
  frames_[&function] = plan.frame;
  Planned& planned = functions_.emplace_back(&function, plan.code_bytes);
  const std::vector<LoopSigns> signs = read_signs(function, plan.loops);
  for (std::size_t index = 0; index < signs.size(); ++index) {
    LoopRemarks& loop = planned.loops.emplace_back(LoopRemarks{plan.loops[index]});
    loop.levers = levers_for(loop, plan.loop_code[index], signs[index], program_.target);
  }
}

BuildRemarks Describer::describe(const Signature& entry, std::uint32_t stack_budget,
                                 const std::set<std::string>& kernels) const {
  BuildRemarks build;
  build.entry = entry.name;
  build.symbol = entry.symbol;
  build.place = entry.location;
  build.stack_budget = stack_budget;
  build.failed_pragmas = program_.failed_pragmas;
  build.code_hash = code_hash_;
  build.is_machine_code = entry.is_machine_code;
  if (entry.is_machine_code) {
    build.stack_bytes = 0;
    add_machine_code(program_.machine_code, {entry.symbol}, build);
    return build;
  }

  const llvm::Function* root = program_.module->getFunction(entry.symbol);
  if (root == nullptr || root->isDeclaration()) {
    throw CannotBuild(to_string(entry.location) + ": an entry that leaves no code is not modelled");
  }
  const compile::Reached reached =
      compile::reached_from({root, compile::initialisers_of(*program_.module)});
  for (const auto& [function, code_bytes, loops] : functions_) {
    if (!reached.contains(function)) continue;
    build.code_bytes_by_function[function->getName().str()] = code_bytes;
    llvm::append_range(build.loops, loops);
  }
  for (const RoutineCall& call : calls_) {
    if (!reached.contains(call.caller)) continue;
    const bool is_kernel =
        kernels.contains(call.routine) && jit::find_library_function(call.routine) == nullptr;
    (is_kernel ? build.missing_kernels : build.libcalls).insert(call.routine);
  }
  FrameSizes frames = frames_;
  if (build.missing_kernels.contains(frames[root].routine)) frames[root].routine_bytes = 0;
  if (const std::optional<CallPath> path = deepest_path(*root, frames)) {
    build.stack_bytes = path->stack_bytes;
    build.deepest_path = path->functions;
  }
  std::vector<std::string> assembled;
  for (const llvm::Function& function : *program_.module) {
    if (reached.contains(&function) && compile::is_machine_code(function))
      assembled.push_back(function.getName().str());
  }
  add_machine_code(program_.machine_code, assembled, build);
  return build;
}

void Describer::note_findings_of(const BuildRemarks& build) const {
  note_findings(build, program_.chess_hints, calls_, log_);
}

}  // namespace tilesim::remarks
