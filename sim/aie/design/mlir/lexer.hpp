#pragma once

#include "sim/aie/design/mlir/syntax.hpp"

namespace tilesim::design {

struct Token {
  Term::Kind kind;
  std::string_view text;
  Place place;
};

/// Numbers and shapes such as `4x8xi32` are words. The last token is an empty mark.
std::vector<Token> tokenise(std::string_view text, std::string_view file);

}  // namespace tilesim::design
