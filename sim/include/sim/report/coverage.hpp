#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "sim/source_location.hpp"

namespace tilesim {

/// The source lines that hold code, and whether any of that code ran.
struct Coverage {
  using Line = std::pair<std::string, unsigned>;
  std::map<Line, bool> lines;

  void add(const SourceLocation& place, bool reached) { lines[line_of(place)] |= reached; }
  void add(const Coverage& other) {
    for (const auto& [line, reached] : other.lines) lines[line] |= reached;
  }

  /// Empty where the line holds no code.
  [[nodiscard]] std::optional<bool> find(const SourceLocation& place) const {
    const auto found = lines.find(line_of(place));
    return found == lines.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  static Line line_of(const SourceLocation& place) {
    return {std::filesystem::path(place.file).lexically_normal(), place.line};
  }
};

}  // namespace tilesim
