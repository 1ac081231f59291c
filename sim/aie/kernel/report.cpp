#include "sim/aie/kernel/report.hpp"

#include <fmt/format.h>

#include <numeric>

#include "sim/base/wording.hpp"
#include "sim/report/text.hpp"
#include "sim/report/timeline.hpp"

namespace tilesim::report {
namespace {

constexpr std::size_t hottest_shown = 3;

std::string cycles_of(std::size_t entry, const RunResult& result) {
  std::vector<std::uint64_t> cycles;
  for (std::size_t call = 0; call < result.cycles.size(); ++call) {
    if (result.callees[call] == entry) cycles.push_back(result.cycles[call]);
  }
  if (cycles.empty()) return "not called";
  const auto [least, most] = std::ranges::minmax(cycles);
  const std::string range =
      least == most ? counted(least, "cycle") : fmt::format("{} to {} cycles", least, most);
  if (cycles.size() == 1) return range + " predicted";
  return fmt::format("{} predicted for each of {} calls", range, cycles.size());
}

std::string loop_text(const LoopReport& loop) {
  const bool is_pipelined = loop.pipeliner != LoopReport::Pipeliner::none;
  return fmt::format("{}:{}  II {}, {}", loop.place.file, loop.place.line, loop.ii,
                     is_pipelined ? counted(loop.stages, "stage") : "not pipelined");
}

Json causes_json(const CyclesByCause& cycles) {
  Json causes;
  for (const auto& [cause, name] : named_causes) causes[name] = cycles[cause];
  return causes;
}

}  // namespace

Json to_json(const Profile& profile) {
  Json loops = Json::array();
  for (const auto& [loop, cycles] : profile.loops) {
    loops.push_back({{"file", loop.place.file},
                     {"line", loop.place.line},
                     {"column", loop.place.column},
                     {"ii", loop.ii},
                     {"stages", loop.stages},
                     {"pipelined", loop.pipeliner != LoopReport::Pipeliner::none},
                     {"cycles", cycles.total()},
                     {"causes", causes_json(cycles)}});
  }
  Json lines = Json::array();
  for (const auto& [place, cycles] : profile.lines) {
    lines.push_back({{"file", place.file},
                     {"line", place.line},
                     {"cycles", cycles.total()},
                     {"causes", causes_json(cycles)}});
  }
  return {{"cycles", profile.cycles.total()},
          {"causes", causes_json(profile.cycles)},
          {"loops", loops},
          {"outside_loops", profile.outside_loops.total()},
          {"lines", lines}};
}

std::string to_text(const Profile& profile) {
  const std::uint64_t total = profile.cycles.total();
  if (total == 0) return "";
  const auto percent = [&](std::uint64_t cycles) {
    return cycles * 100 < total ? "<1%" : fmt::format("{:.0f}%", 100.0 * cycles / total);
  };
  std::vector<std::string> causes;
  for (const auto& [cause, name] : named_causes) {
    if (profile.cycles[cause] == 0) continue;
    causes.push_back(fmt::format("{} {}", percent(profile.cycles[cause]), name));
    std::ranges::replace(causes.back(), '_', ' ');
  }
  std::string text = fmt::format("  predicted causes: {}\n", fmt::join(causes, ", "));
  const auto list = [&](const char* kind, const auto& parts, const auto& describe) {
    for (const auto& part : std::span(parts).first(std::min(parts.size(), hottest_shown))) {
      text += fmt::format("  {:>4} {} {}\n", percent(part.cycles.total()), kind, describe(part));
    }
  };
  list("in the loop at", profile.loops, [](const auto& loop) { return loop_text(loop.schedule); });
  list("on the line at", profile.lines, [](const auto& line) { return to_string(line.place); });
  return text;
}

Json to_json(const std::vector<Clamps>& clamps) {
  Json lines = Json::array();
  for (const auto& [place, lanes] : clamps)
    lines.push_back({{"file", place.file}, {"line", place.line}, {"lanes", lanes}});
  return lines;
}

std::string to_json(const Kernel& kernel, const RunResult& result) {
  Json report({{"schema", schema},
               {"target", name(kernel.target())},
               {"entry", kernel.entries().front().name},
               {"cycles", result.cycles},
               {"intervals", result.intervals},
               {"profile", to_json(result.profile)},
               {"clamped", to_json(result.clamps)},
               {"stack_bytes", result.stack_bytes},
               {"stopped", result.stopped},
               {"findings", to_json(result.findings)}});
  if (!result.bundles.empty()) report["bundles"] = result.bundles;
  return dump(report);
}

std::string to_text(const std::vector<Clamps>& clamps) {
  std::string text;
  for (const auto& [place, lanes] : clamps)
    text +=
        fmt::format("  saturation clamped {} at {}\n", counted(lanes, "lane"), to_string(place));
  return text;
}

std::string summary(const Kernel& kernel, const RunResult& result) {
  std::string text;
  std::vector<std::size_t> entries(kernel.entries().size());
  std::iota(entries.begin(), entries.end(), 0);
  std::ranges::stable_sort(entries, {}, [&](std::size_t entry) {
    return std::ranges::find(result.callees, entry) - result.callees.begin();
  });
  for (const std::size_t entry : entries) {
    text += fmt::format("{} on {}: {}\n", kernel.entries()[entry].name, name(kernel.target()),
                        cycles_of(entry, result));
  }
  return text + to_text(result.profile) + to_text(result.clamps) +
         tally(result.findings, result.stopped);
}

std::string timeline(const Kernel& kernel, const RunResult& result) {
  Timeline timeline;
  timeline.add_track("core");
  std::uint64_t now = 0;
  for (std::size_t call = 0; call < result.cycles.size(); now += result.cycles[call++]) {
    timeline.add_span(kernel.entries()[result.callees[call]].name, now, result.cycles[call]);
  }
  return timeline.text();
}

}  // namespace tilesim::report
