#include "sim/aie/remarks/rows.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tilesim::remarks {
namespace {

// Peano gives an II only to a loop that its pipeliners can take.
void add_loop_rows(const std::string& prefix, const LoopRemarks& loop, std::vector<Row>& rows) {
  const std::string at =
      fmt::format("at {}:{}", std::filesystem::path(loop.place.file).filename().string(),
                  within_file(loop.place));
  if (loop.is_straight() && loop.is_machine_code) {
    rows.push_back({prefix + "/II", "cycles", loop.ii, at, &loop});
  } else if (loop.is_straight()) {
    rows.push_back({prefix + "/II", "cycles", loop.ii,
                    fmt::format("NS={} pro={} epi={} zol={} trips={} via={} {}", loop.stages,
                                loop.prologue_bundles, loop.epilogue_bundles,
                                loop.is_zero_overhead ? "True" : "False",
                                loop.trips ? std::to_string(*loop.trips) : "None",
                                pipeliner_name(loop).value_or("None"), at),
                    &loop});
  }
  if (const auto product = loop.ii_x_trips()) {
    rows.push_back({prefix + "/II_x_trips", "cycles", product,
                    fmt::format("{} trips per entry {}", *loop.trips, at), &loop});
  }
  rows.push_back({prefix + "/not_zol", "loops", loop.is_zero_overhead ? 0 : 1, "", &loop});
}

}  // namespace

std::vector<Row> rows_of(const BuildRemarks& build) {
  const auto named = [&](const char* row) { return build.entry + '/' + row; };
  const auto count = [&](auto member) { return std::ranges::count(build.loops, false, member); };
  const bool is_predicted = std::ranges::none_of(build.loops, &LoopReport::is_machine_code);
  std::vector<Row> rows{
      {named("unpipelined_loops"), "loops",
       is_predicted ? std::optional(count(&LoopRemarks::is_pipelined)) : std::nullopt},
      {named("non_zol_loops"), "loops", count(&LoopRemarks::is_zero_overhead)},
      {named("missing_bank_loads"), "loads", std::nullopt},
      {named("pass_failed_warnings"), "warnings", build.failed_pragmas.size()},
      {named("pm_bytes"), "bytes", build.code_bytes()},
      {named("libcalls"), "symbols", build.libcalls.size(),
       fmt::to_string(fmt::join(build.libcalls, " "))},
  };
  if (build.stack_bytes) {
    rows.push_back({named("kernel_stack_bytes"), "bytes", build.stack_bytes,
                    "without the frames of main and of runtime routines"});
  }

  std::map<std::pair<std::string, std::string>, const LoopRemarks*> sorted;
  for (const LoopRemarks& loop : build.loops) sorted[{loop.function, loop.block}] = &loop;
  for (const auto& [key, loop] : sorted) add_loop_rows(row_prefix(build, *loop), *loop, rows);
  return rows;
}

std::string row_prefix(const BuildRemarks& build, const LoopReport& loop) {
  return fmt::format("{}/loop/{}/{}", build.entry, loop.function, loop.block);
}

std::optional<std::string_view> pipeliner_name(const LoopReport& loop) {
  switch (loop.pipeliner) {
    case LoopReport::Pipeliner::before_allocation: return "prepipeliner";
    case LoopReport::Pipeliner::after_allocation: return "postpipeliner";
    case LoopReport::Pipeliner::none: break;
  }
  return std::nullopt;
}

}  // namespace tilesim::remarks
