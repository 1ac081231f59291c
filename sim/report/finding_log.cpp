#include "sim/report/finding_log.hpp"

#include <algorithm>

namespace tilesim::report {

std::size_t FindingLog::add(const Trap& trap, const SourceLocation& place,
                            const std::string& message, bool list_it) {
  const auto same = std::ranges::find_if(findings_, [&](const Finding& finding) {
    return finding.trap.id == trap.id && finding.trap.severity == trap.severity &&
           finding.place.line == place.line && finding.place.file == place.file;
  });
  const std::size_t index = same - findings_.begin();
  if (same == findings_.end()) {
    findings_.push_back({trap, place, 0, message});
  } else if (list_it && same->message.find(message) == std::string::npos) {
    same->message += "; " + message;
  }
  return index;
}

std::vector<Finding> FindingLog::findings() const {
  std::vector<Finding> sorted = findings_;
  std::ranges::stable_sort(sorted, std::greater{},
                           [](const Finding& finding) { return finding.trap.severity; });
  return sorted;
}

}  // namespace tilesim::report
