#include "sim/aie/remarks/schedule_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/aie/remarks/table.hpp"
#include "sim/base/wording.hpp"
#include "sim/errors.hpp"

namespace tilesim::remarks {
namespace {

template <class Predicate>
std::string tables_where(const Remarks& found, Predicate is_wanted) {
  std::string text;
  for (const BuildRemarks& build : found.builds) {
    for (const LoopRemarks& loop : build.loops) {
      if (is_wanted(loop)) text += fmt::format("\n{}, {}", build.entry, schedule_table(loop));
    }
  }
  return text;
}

[[noreturn]] void refuse_line(const Remarks& found, unsigned line) {
  std::set<unsigned> lines;
  for (const BuildRemarks& build : found.builds) {
    for (const LoopRemarks& loop : build.loops) lines.insert(loop.place.line);
  }
  throw BadRequest(fmt::format("no loop is left at line {} after optimisation{}{}", line,
                               lines.empty() ? "" : "; the lines with one are ",
                               fmt::join(lines, ", ")));
}

}  // namespace

std::string schedule_table(const LoopReport& loop) {
  const unsigned bundles = std::max(loop.ii, 1U);
  std::vector<Cells> rows{{"cycle"}};
  rows.front().insert(rows.front().end(), slot_names.begin(), slot_names.end());
  for (unsigned cycle = 0; cycle < bundles; ++cycle) {
    rows.emplace_back(1 + slot_names.size(), ".").front() = std::to_string(cycle);
  }
  for (const ScheduledInstruction& instruction : loop.instructions) {
    std::string& cell = rows[1 + instruction.cycle % bundles].at(1 + instruction.slot);
    if (cell == ".") cell.clear();
    cell += (cell.empty() ? "" : " ") + instruction.name;
    if (!loop.is_machine_code) cell += fmt::format(":{}", instruction.place.line);
    if (loop.stages > 1) cell += fmt::format("[{}]", instruction.cycle / bundles);
  }
  const std::string figures =
      loop.is_machine_code
          ? fmt::format("II {}", loop.ii)
          : fmt::format("predicted II {}, {}; each cell is operation:line{}", loop.ii,
                        counted(loop.stages, "stage"), loop.stages > 1 ? "[stage]" : "");
  return fmt::format("loop at {}:{}: {}\n{}", loop.place.file, within_file(loop.place), figures,
                     fmt::join(align_columns(rows, ">" + std::string(slot_names.size(), '<')), ""));
}

std::string schedule_tables(const Remarks& found, std::optional<unsigned> line) {
  if (!line) return tables_where(found, [](const auto& loop) { return loop.is_innermost(); });

  const auto is_at_line = [&](const auto& code) { return code.place.line == *line; };
  std::string text = tables_where(found, is_at_line);
  if (text.empty()) {
    text = tables_where(found, [&](const auto& loop) {
      return std::ranges::any_of(loop.instructions, is_at_line);
    });
  }
  if (text.empty()) refuse_line(found, *line);
  return text;
}

}  // namespace tilesim::remarks
