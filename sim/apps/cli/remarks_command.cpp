#include "sim/apps/cli/remarks_command.hpp"

#include <iostream>

#include "sim/aie/remarks/json.hpp"
#include "sim/aie/remarks/schedule_table.hpp"
#include "sim/aie/remarks/text.hpp"
#include "sim/base/scalars.hpp"
#include "sim/report/json.hpp"

namespace tilesim::cli {
namespace {

Remarks analyse(const RemarksFlags& flags, const Outputs& outputs) {
  const RemarksRequest request{flags.build.request(), flags.build.stack_bytes(), flags.baseline};
  try {
    if (flags.build.has_design())
      return remark_on_design(flags.build.design_request(), flags.baseline);
    return remark_on(request);
  } catch (const CannotBuild& error) {
    outputs.check();
    write_output(flags.meta, remarks::failure_meta_json(request.build, error.what()));
    write_output(flags.json, report::failure_json(error.what()));
    throw;
  }
}

}  // namespace

ExitStatus remarks_command(const RemarksFlags& flags) {
  const Outputs outputs({flags.rows, flags.meta, flags.json});
  std::optional<unsigned> line;
  if (flags.schedule && !flags.schedule->empty()) {
    line = parse_count(*flags.schedule, "the line after --schedule", UINT32_MAX);
  }

  const FindingPolicy policy = flags.policy.added_to();
  Remarks found = analyse(flags, outputs);
  outputs.check();
  policy.apply(found.findings, false);
  const ExitStatus status = count_errors(found.findings) != 0 ? found_errors : all_well;
  const std::string schedules = flags.schedule ? remarks::schedule_tables(found, line) : "";
  write_output(flags.rows, remarks::rows_json(found));
  write_output(flags.meta, remarks::meta_json(found));
  write_output(flags.json, remarks::to_json(found));

  std::cerr << found.compiler_warnings;
  for (const std::string& note : found.notes) std::cerr << note << '\n';
  print_findings(found.findings);
  outputs.text() << remarks::to_text(found) << schedules;
  if (!found.baseline) return status;

  if (found.baseline->failure) throw CannotBuild("in the baseline, " + *found.baseline->failure);
  if (found.baseline->warning)
    std::cerr << "tilesim: warning: " << *found.baseline->warning << '\n';
  outputs.text() << remarks::to_text(*found.baseline);
  return status;
}

}  // namespace tilesim::cli
