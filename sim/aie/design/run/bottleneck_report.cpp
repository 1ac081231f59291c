#include "sim/aie/design/run/bottleneck_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/aie/timing.hpp"
#include "sim/aie/design/run/report.hpp"

namespace tilesim::report {
namespace {

struct WorkName {
  const char *key, *text;
};

constexpr std::array<WorkName, models::aie::kinds_of_work> work_names{{
    {"compute", "compute"},
    {"stream", "streams"},
    {"host-memory", "host memory"},
    {"short-runs", "short runs in host memory"},
    {"task-start", "task starts"},
    {"sequence", "commands"},
}};

// "93% compute, 4% streams".
std::string shares_of(const Bottleneck& bottleneck, double cycles) {
  std::array<std::pair<double, const char*>, work_names.size()> shares{};
  for (const auto& [work, name, part] : bottleneck.critical_path) {
    auto& [share, text] = shares[static_cast<unsigned>(work)];
    share += static_cast<double>(part) / cycles;
    text = work_names[static_cast<unsigned>(work)].text;
  }
  std::ranges::stable_sort(shares, std::greater(), [](const auto& each) { return each.first; });
  std::vector<std::string> parts;
  for (const auto& [share, text] : shares) {
    if (share >= 0.005) parts.push_back(fmt::format("{:.0f}% {}", 100 * share, text));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

// Broken at spaces to fit a screen, with the later lines indented.
std::string folded(std::string line) {
  constexpr std::size_t width = 120;
  for (std::size_t start = 0; line.size() - start > width;) {
    const std::size_t space = line.rfind(' ', start + width);
    if (space == std::string::npos || space < start + width / 2) break;
    line.replace(space, 1, "\n    ");
    start = space + 1;
  }
  return line + '\n';
}

Json part_json(const Bottleneck::Part& part) {
  return {{"name", part.name},
          {"work", work_names[static_cast<unsigned>(part.work)].key},
          {"cycles", part.cycles}};
}

Json depth_json(const Advice::Depth& end) {
  return {
      {"fifo", end.fifo}, {"column", end.tile.column}, {"row", end.tile.row}, {"depth", end.depth}};
}

Json advice_json(const Advice& advice) {
  return {{"lever", advice.lever},
          {"text", advice.text},
          {"cycles_saved", advice.cycles_saved},
          {"actors", advice.actors},
          {"depths", list_of(advice.depths, depth_json)}};
}

}  // namespace

std::string bottleneck_text(const DesignResult& result) {
  if (!result.bottleneck || result.bottleneck->critical_path.empty()) return "";
  const Bottleneck& found = *result.bottleneck;
  const auto cycles = static_cast<double>(result.cycles.back());
  std::string text =
      fmt::format("bottleneck: {}; the critical path is {}", found.name, shares_of(found, cycles));
  if (found.examined < 1)
    text += fmt::format(", by its first {:.0f}%", std::floor(100 * found.examined));
  text = folded(text);
  for (const Advice& advice : found.advice) {
    text +=
        folded(fmt::format("  to save {} cycles ({:.0f}%), {}", advice.cycles_saved,
                           100 * static_cast<double>(advice.cycles_saved) / cycles, advice.text));
  }
  const models::aie::Timing& timing = result.device().timing();
  const double fixed = timing.dispatch_microseconds / timing.microseconds(result.cycles.back());
  if (fixed > 0.5) {
    text += fmt::format(
        "  a dispatch's fixed cost is {:.0f}% of the time, so give each more work\n", 100 * fixed);
  }
  return text;
}

Json bottleneck_json(const DesignResult& result) {
  const Bottleneck found = result.bottleneck.value_or(Bottleneck());
  return {{"bottleneck", result.bottleneck ? Json(found.name) : Json()},
          {"critical_path", list_of(found.critical_path, part_json)},
          {"advice", list_of(found.advice, advice_json)},
          {"examined", found.examined}};
}

}  // namespace tilesim::report
