#pragma once

#include <string>

namespace tilesim {

/// A place in the user's source. The file is spelt as the user gave it, and a column may be 0.
struct SourceLocation {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  /// In an object or an executable: where, as in "scale+0x1c", and the disassembly of that bundle.
  /// The line is then the bundle's number in its file.
  std::string symbol = {}, bundle = {};
};

/// Its line, or what stands for one.
inline std::string within_file(const SourceLocation& place) {
  return place.symbol.empty() ? std::to_string(place.line) : place.symbol;
}

inline std::string to_string(const SourceLocation& place) {
  return place.file + ':' + within_file(place) +
         (place.column == 0 ? "" : ':' + std::to_string(place.column));
}

}  // namespace tilesim
