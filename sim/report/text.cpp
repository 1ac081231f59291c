#include "sim/report/text.hpp"

#include <fmt/color.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "sim/base/wording.hpp"
#include "sim/report/source_line.hpp"

namespace tilesim::report {
namespace {

constexpr std::size_t longest_quoted_line = 200;
constexpr std::size_t fewest_folded = 3;

// Empty where the file cannot be read again, as with a source that was given as text.
std::string quote(const SourceLocation& place) {
  std::string bundle = place.bundle.empty() ? "" : fmt::format("      | {}\n", place.bundle);
  std::string line = place.symbol.empty() ? source_line(place.file, place.line).value_or("") : "";
  if (line.empty() || line.size() > longest_quoted_line) return bundle;
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, ' ');

  std::string quoted = fmt::format("{:5} | {}\n", place.line, line);
  if (place.column != 0) quoted += fmt::format("      | {:>{}}\n", "^", place.column);
  return quoted + bundle;
}

std::string other_places(std::span<const Finding* const> findings) {
  std::map<unsigned, std::string> places;
  for (const Finding* finding : findings) places[finding->place.line] = within_file(finding->place);
  std::string text =
      findings.front()->place.symbol.empty() ? "      = also on lines " : "      = also at ";
  for (const char* comma = ""; const auto& [line, place] : places)
    text += std::exchange(comma, ", ") + place;
  return text + '\n';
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
  return fmt::format(
      "{}: {}: {}{} [{}]{}\n{}      = {}\n      = see tilesim explain {}\n",
      finding.place.line == 0 && finding.place.symbol.empty() ? finding.place.file
                                                              : to_string(finding.place),
      fmt::format(style, "{}", name(severity)), headline, times, finding.trap.id,
      message.substr(headline.size()), quote(finding.place), finding.trap.advice, finding.trap.id);
}

std::string to_text(std::span<const Finding> findings, bool in_colour) {
  const auto cause_of = [](const Finding& finding) {
    return std::tie(finding.trap.id, finding.place.file, finding.message);
  };
  std::map<decltype(cause_of(findings[0])), std::vector<const Finding*>> groups;
  for (const Finding& finding : findings) groups[cause_of(finding)].push_back(&finding);

  std::string text;
  for (const Finding& finding : findings) {
    const std::vector<const Finding*>& alike = groups[cause_of(finding)];
    if (finding.trap.severity == Severity::error || alike.size() < fewest_folded) {
      text += to_text(finding, in_colour);
    } else if (&finding == alike.front()) {
      text += to_text(finding, in_colour) + other_places(std::span(alike).subspan(1));
    }
  }
  return text;
}

std::string tally(std::span<const Finding> findings, bool stopped) {
  if (findings.empty()) return "no findings\n";
  const std::size_t errors = count_errors(findings);
  return fmt::format("{}, {}{}\n", counted(errors, "error"),
                     counted(findings.size() - errors, "warning"),
                     stopped ? "; the run was stopped" : "");
}

}  // namespace tilesim::report
