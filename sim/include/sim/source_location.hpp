#pragma once

#include <string>

namespace tilesim {

/// A place in the user's source. The file is spelt as the user gave it, and a column may be 0.
struct SourceLocation {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  /// In an object or an executable: where, as in "scale+0x1c", and the disassembly of that bundle.
  /// The line is then one of the file's listing.
  std::string symbol = {}, bundle = {};
};

inline std::string to_string(const SourceLocation& place) {
  if (!place.symbol.empty()) return place.file + ':' + place.symbol;
  return place.file + ':' + std::to_string(place.line) +
         (place.column == 0 ? "" : ':' + std::to_string(place.column));
}

}  // namespace tilesim
