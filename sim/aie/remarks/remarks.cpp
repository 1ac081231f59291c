#include "sim/remarks/remarks.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>

#include "sim/aie/compile/guest_program.hpp"
#include "sim/aie/program_memory.hpp"
#include "sim/aie/remarks/baseline.hpp"
#include "sim/aie/remarks/calls.hpp"
#include "sim/aie/remarks/findings.hpp"
#include "sim/aie/remarks/levers.hpp"
#include "sim/aie/schedule/plan.hpp"
#include "sim/clang/large_stack.hpp"
#include "sim/errors.hpp"

namespace tilesim {
namespace {

using namespace remarks;

std::size_t strip_and_hash(llvm::Module& module) {
  llvm::StripDebugInfo(module);
  module.setModuleIdentifier("");
  module.setSourceFileName("");
  std::string text;
  llvm::raw_string_ostream(text) << module;
  return std::hash<std::string>()(text);
}

BuildRemarks describe(const compile::GuestProgram& program,
                      const std::vector<RoutineCall>& routine_calls) {
  const Signature& entry = program.entries.front();
  const llvm::Function* root = program.module->getFunction(entry.symbol);
  if (root == nullptr || root->isDeclaration()) {
    throw CannotBuild(to_string(entry.location) + ": an entry that leaves no code is not modelled");
  }
  BuildRemarks build;
  build.entry = entry.name;
  build.symbol = entry.symbol;
  build.place = entry.location;
  build.failed_pragmas = program.failed_pragmas;
  for (const RoutineCall& call : routine_calls) build.libcalls.insert(call.routine);

  FrameSizes frames;
  for (llvm::Function& function : *program.module) {
    if (function.isDeclaration()) continue;
    const auto plan = schedule::plan_function(function, program.target, program.max_stages);
    frames[&function] = plan.frame;
    build.code_bytes_by_function[function.getName().str()] = plan.code_bytes;
    const std::vector<LoopSigns> signs = read_signs(function, plan.loops);
    for (std::size_t index = 0; index < signs.size(); ++index) {
      LoopRemarks& loop = build.loops.emplace_back(LoopRemarks{plan.loops[index]});
      loop.levers = levers_for(loop, plan.loop_code[index], signs[index], program.target);
    }
  }
  if (const std::optional<CallPath> path = deepest_path(*root, frames)) {
    build.stack_bytes = path->stack_bytes;
    build.deepest_path = path->functions;
  }
  return build;
}

Remarks analyse(const BuildRequest& request, std::uint32_t stack_budget) {
  Remarks found{request.target, stack_budget};
  compile::on_large_stack([&] {
    llvm::LLVMContext context;
    report::FindingLog log;
    for (const compile::GuestProgram& program : compile::build_each_entry(request, context)) {
      const std::vector<RoutineCall> calls = routine_calls(program);
      BuildRemarks& build = found.builds.emplace_back(describe(program, calls));
      for (const Finding& finding : program.findings)
        log.note(finding.trap, finding.place, finding.message);
      note_broken_promises(*program.module, log);
      build.code_hash = strip_and_hash(*program.module);
      note_findings(build, program.chess_hints, calls, stack_budget, log);
      found.compiler_warnings = program.warnings;
    }
    found.findings = log.findings();
  });
  return found;
}

}  // namespace

std::uint64_t BuildRemarks::program_bytes() const {
  return code_bytes() + libcalls.size() * routine_code_bytes;
}

Remarks remark_on(const RemarksRequest& request) {
  Remarks found = analyse(request.build, request.stack_bytes);
  if (!request.baseline_sources) return found;

  const BaselineArm arm = find_baseline(request.build, *request.baseline_sources);
  Comparison& comparison =
      found.baseline.emplace(Comparison{{*request.baseline_sources, arm.stands_in_for}});
  try {
    compare(analyse(arm.request, request.stack_bytes).builds, found.builds, comparison);
  } catch (const CannotBuild& error) {
    comparison.failure = error.what();
  } catch (const BadRequest& error) {
    throw BadRequest(std::string("in the baseline, ") + error.what());
  }
  return found;
}

}  // namespace tilesim
