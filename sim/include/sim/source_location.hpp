#pragma once

#include <string>

namespace tilesim {

/// A place in the user's source. The file is spelt as the user gave it, and a column may be 0.
struct SourceLocation {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
};

inline std::string to_string(const SourceLocation& place) {
  return place.file + ':' + std::to_string(place.line) +
         (place.column == 0 ? "" : ':' + std::to_string(place.column));
}

}  // namespace tilesim
