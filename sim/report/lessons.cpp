#include "sim/report/lessons.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <regex>

#include "sim/base/files.hpp"
#include "sim/base/names.hpp"
#include "sim/base/resources.hpp"

namespace tilesim::report {
namespace {

// Code is indented in place of its fences, and a link keeps its text.
std::string for_terminal(const std::string& markdown) {
  static const std::regex link(R"(\[([^\]]+)\]\([^)]+\))");
  const std::string unlinked = std::regex_replace(markdown, link, "$1");
  std::string text;
  bool is_code = false;
  for (const llvm::StringRef line : llvm::split(llvm::StringRef(unlinked).rtrim(), '\n')) {
    if (line.starts_with("```")) {
      is_code = !is_code;
    } else if (is_code) {
      text += "    " + line.str() + '\n';
    } else {
      text += (text.empty() ? line.ltrim("# ") : line).str() + '\n';
    }
  }
  return text;
}

}  // namespace

std::vector<Lesson> all_lessons() {
  std::vector<Lesson> lessons;
  for (const auto& entry : std::filesystem::directory_iterator(resource("docs/lessons"))) {
    std::string text = for_terminal(read_file(entry, 1 << 20));
    std::string title = text.substr(0, text.find('\n'));
    lessons.push_back({entry.path().stem(), std::move(title), std::move(text)});
  }
  std::ranges::sort(lessons, {}, &Lesson::id);
  return lessons;
}

Lesson find_lesson(std::string_view id) {
  const std::vector<Lesson> lessons = all_lessons();
  std::vector<std::string_view> ids;
  for (const Lesson& lesson : lessons) {
    if (same_name(lesson.id, id)) return lesson;
    ids.emplace_back(lesson.id);
  }
  throw BadRequest(fmt::format("there is no finding '{}'; {}", id, suggest(id, ids)));
}

}  // namespace tilesim::report
