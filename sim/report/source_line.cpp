#include "sim/report/source_line.hpp"

#include <filesystem>
#include <fstream>
#include <sstream>

namespace tilesim::report {
namespace {

std::optional<std::string> nth_line(std::istream&& text, unsigned number) {
  std::string line;
  for (; number != 0; --number) {
    if (!std::getline(text, line)) return std::nullopt;
  }
  if (line.ends_with('\r')) line.pop_back();
  return line;
}

}  // namespace

std::optional<std::string> source_line(const std::string& file, unsigned line,
                                       const SourceTexts& texts) {
  if (line == 0) return std::nullopt;
  if (const auto text = texts.find(file); text != texts.end()) {
    return nth_line(std::istringstream(text->second), line);
  }
  if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored))
    return std::nullopt;
  return nth_line(std::ifstream(file), line);
}

}  // namespace tilesim::report
