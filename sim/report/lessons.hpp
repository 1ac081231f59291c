#pragma once

#include <string>
#include <string_view>
#include <vector>

// Each finding has a lesson, which is its page in docs/lessons. So have a few traps with no
// finding.
namespace tilesim::report {

struct Lesson {
  std::string id;
  std::string title;
  std::string text;  ///< For a terminal.
};

/// In the order of their ids.
std::vector<Lesson> all_lessons();

/// Throws BadRequest, with the nearest id.
Lesson find_lesson(std::string_view id);

}  // namespace tilesim::report
