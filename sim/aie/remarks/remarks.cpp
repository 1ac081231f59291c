#include "sim/remarks/remarks.hpp"

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include "sim/aie/design/design_request.hpp"
#include "sim/aie/program_memory.hpp"
#include "sim/aie/remarks/baseline.hpp"
#include "sim/aie/remarks/core_remarks.hpp"
#include "sim/aie/remarks/describer.hpp"
#include "sim/aie/remarks/shipped_cores.hpp"
#include "sim/clang/large_stack.hpp"
#include "sim/errors.hpp"

namespace tilesim {
namespace {

using namespace remarks;

Remarks analyse(const BuildRequest& request, std::uint32_t stack_budget) {
  Remarks found{request.target, stack_budget};
  llvm::LLVMContext context;
  report::FindingLog log;
  for (const compile::GuestProgram& program : compile::build_each_entry(request, context)) {
    const Describer describer(program, log);
    found.builds.push_back(describer.describe(program.entries.front(), stack_budget));
    describer.note_findings_of(found.builds.back());
    found.compiler_warnings = program.warnings;
  }
  found.findings = log.findings();
  return found;
}

template <class Analyse>
Remarks with_baseline(const BuildRequest& request,
                      const std::optional<std::filesystem::path>& folder, const Analyse& analyse) {
  const auto analysed = [&](const BuildRequest& version) {
    Remarks found{};
    compile::on_large_stack([&] { found = analyse(version); });
    return found;
  };
  Remarks found = analysed(request);
  if (!folder) return found;

  const BaselineArm arm = find_baseline(request, *folder);
  Comparison& comparison = found.baseline.emplace(Comparison{{*folder, arm.stands_in_for}});
  try {
    compare(analysed(arm.request).builds, found.builds, comparison);
  } catch (const CannotBuild& error) {
    comparison.failure = error.what();
  } catch (const BadRequest& error) {
    throw BadRequest(std::string("in the baseline, ") + error.what());
  }
  return found;
}

}  // namespace

std::uint64_t BuildRemarks::program_bytes() const {
  return code_bytes() + libcalls.size() * routine_code_bytes;
}

Remarks remark_on(const RemarksRequest& request) {
  return with_baseline(request.build, request.baseline_sources, [&](const BuildRequest& version) {
    return analyse(version, request.stack_bytes);
  });
}

Remarks remark_on_design(const DesignRequest& request,
                         const std::optional<std::filesystem::path>& baseline_sources) {
  BuildRequest all = request.kernels;
  all.sources.insert(all.sources.begin(), {.path = request.path, .text = request.text});
  return with_baseline(all, baseline_sources, [&](const BuildRequest& version) {
    DesignRequest one = request;
    one.path = version.sources.front().path;
    one.text = version.sources.front().text;
    one.kernels = version;
    one.kernels.sources.erase(one.kernels.sources.begin());
    one.text = design::text_of(one);
    return design::is_shipped(one) ? remark_on_shipped(one) : remark_on_cores(one);
  });
}

}  // namespace tilesim
