// Taking apart the strings of a table's rows.
#pragma once

#include <charconv>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "isa/aie/encoding/form.hpp"

namespace tilesim::aie::encoding {

inline void require(bool holds, std::string_view fault, std::string_view row) {
  if (!holds) throw std::logic_error(std::string(fault) + ": " + std::string(row));
}

/// Empty pieces are kept, except between blanks.
inline std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t start = 0; start <= text.size();) {
    const std::string_view piece = text.substr(start, text.find(separator, start) - start);
    if (!piece.empty() || separator != ' ') pieces.push_back(piece);
    start += piece.size() + 1;
  }
  return pieces;
}

/// The number that `text` starts with.
inline int number_or(int otherwise, std::string_view text) {
  std::from_chars(text.data(), text.data() + text.size(), otherwise);
  return otherwise;
}

/// The mask of the places in `bits` that have this mark.
inline Word marked(std::string_view bits, char mark) {
  Word mask = 0;
  for (const char each : bits) mask = mask << 1 | (each == mark);
  return mask;
}

}  // namespace tilesim::aie::encoding
