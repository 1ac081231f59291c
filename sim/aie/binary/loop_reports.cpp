#include "sim/aie/binary/loop_reports.hpp"

namespace tilesim::binary {

std::vector<LoopReport> loop_reports(const Program& program, const Survey& survey) {
  std::vector<LoopReport> reports;
  for (const auto& [first, last, is_zero_overhead] : survey.loops) {
    LoopReport& report = reports.emplace_back();
    report.function = program.function_at(first);
    report.place = program.place_of(first);
    report.is_zero_overhead = is_zero_overhead;
    report.code_bytes = program.skip(last, 1) - first;
    for (std::uint32_t at = first; at <= last && program.decode(at); at = program.skip(at, 1))
      report.ii += survey.loop_of(at) == reports.size() - 1 ? 1 : 0;
  }
  return reports;
}

}  // namespace tilesim::binary
