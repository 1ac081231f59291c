#include "sim/report/text.hpp"

#include <fmt/color.h>

#include <algorithm>
#include <map>
#include <set>

#include "sim/report/source_line.hpp"
#include "sim/report/wording.hpp"

namespace tilesim::report {
namespace {

constexpr std::size_t longest_quoted_line = 200;
constexpr std::size_t hottest_shown = 3;
constexpr std::size_t fewest_folded = 3;

// Empty where the file cannot be read again, as with a source that was given as text.
std::string quote(const SourceLocation& place) {
  std::string line = source_line(place.file, place.line).value_or("");
  if (line.empty() || line.size() > longest_quoted_line) return "";
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, ' ');

  std::string quoted = fmt::format("{:5} | {}\n", place.line, line);
  if (place.column != 0) quoted += fmt::format("      | {:>{}}\n", "^", place.column);
  return quoted;
}

std::string cycles_of(std::size_t entry, std::size_t entries, const RunResult& result) {
  std::vector<std::uint64_t> cycles;
  for (std::size_t call = entry; call < result.cycles.size(); call += entries) {
    cycles.push_back(result.cycles[call]);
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

std::string profile_text(const Profile& profile) {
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

}  // namespace

std::string to_text(const Finding& finding, bool in_colour) {
  const Severity severity = finding.trap.severity;
  const auto colour =
      severity == Severity::error ? fmt::terminal_color::red : fmt::terminal_color::magenta;
  const fmt::text_style style = in_colour ? fmt::emphasis::bold | fg(colour) : fmt::text_style();
  const std::string times = finding.count == 1 ? "" : fmt::format(" ({} times)", finding.count);
  const std::string_view message = finding.message;
  const std::string_view headline = message.substr(0, message.find('\n'));
  return fmt::format("{}: {}: {}{} [{}]{}\n{}      = {}\n      = see tilesim explain {}\n",
                     finding.place.line == 0 ? finding.place.file : to_string(finding.place),
                     fmt::format(style, "{}", name(severity)), headline, times, finding.trap.id,
                     message.substr(headline.size()), quote(finding.place), finding.trap.advice,
                     finding.trap.id);
}

std::string to_text(std::span<const Finding> findings, bool in_colour) {
  const auto cause_of = [](const Finding& finding) {
    return std::tie(finding.trap.id, finding.place.file, finding.message);
  };
  std::map<decltype(cause_of(findings[0])), std::vector<unsigned>> lines;
  for (const Finding& finding : findings) lines[cause_of(finding)].push_back(finding.place.line);

  std::string text;
  for (const Finding& finding : findings) {
    const std::vector<unsigned>& alike = lines[cause_of(finding)];
    if (finding.trap.severity == Severity::error || alike.size() < fewest_folded) {
      text += to_text(finding, in_colour);
    } else if (finding.place.line == alike.front()) {
      const std::set others(alike.begin() + 1, alike.end());
      text += to_text(finding, in_colour) +
              fmt::format("      = also on lines {}\n", fmt::join(others, ", "));
    }
  }
  return text;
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
  const std::span entries = kernel.entries();
  for (std::size_t entry = 0; entry < entries.size(); ++entry) {
    text += fmt::format("{} on {}: {}\n", entries[entry].name, name(kernel.target()),
                        cycles_of(entry, entries.size(), result));
  }
  text += profile_text(result.profile) + to_text(result.clamps);
  if (result.findings.empty()) return text + "no findings\n";
  const std::size_t errors = result.error_count();
  return text + fmt::format("{}, {}{}\n", counted(errors, "error"),
                            counted(result.findings.size() - errors, "warning"),
                            result.stopped ? "; the run was stopped" : "");
}

}  // namespace tilesim::report
