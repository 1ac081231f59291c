#include "sim/report/policy.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "sim/base/names.hpp"
#include "sim/report/lessons.hpp"

namespace tilesim {
namespace {

bool comment_allows(llvm::StringRef line, std::string_view id) {
  static const llvm::Regex mark(
      R"((//|/\*|#).*tilesim[[:blank:]]*:[[:blank:]]*allow[[:blank:]]+([a-z0-9_-]+([[:blank:]]*,[[:blank:]]*[a-z0-9_-]+)*))",
      llvm::Regex::IgnoreCase);
  llvm::SmallVector<llvm::StringRef> found;
  return mark.match(line, &found) &&
         llvm::any_of(llvm::split(found[2], ','), [&](auto named) { return same_name(named, id); });
}

bool source_allows(const Finding& finding, const report::SourceTexts& sources) {
  const std::string& file = finding.place.file;
  const unsigned line = finding.place.line;
  if (line == 0 || !finding.place.symbol.empty()) return false;
  const std::string above = report::source_line(file, line - 1, sources).value_or("");
  const char* const comment = file.ends_with(".py") ? "#" : "/";
  return comment_allows(report::source_line(file, line, sources).value_or(""), finding.trap.id) ||
         (llvm::StringRef(above).ltrim().starts_with(comment) &&
          comment_allows(above, finding.trap.id));
}

}  // namespace

void FindingPolicy::allow(std::string_view ids) {
  for (const llvm::StringRef id : llvm::split(ids, ',')) {
    allowed_.push_back(report::find_lesson(id).id);
  }
}

void FindingPolicy::apply(std::vector<Finding>& findings, bool stopped,
                          const report::SourceTexts& sources) const {
  std::erase_if(findings, [&](const Finding& finding) {
    if (stopped && finding.trap.severity == Severity::error) return false;
    return llvm::is_contained(allowed_, finding.trap.id) || source_allows(finding, sources);
  });
  if (!warnings_are_errors) return;
  for (Finding& finding : findings) finding.trap.severity = Severity::error;
}

}  // namespace tilesim
