#pragma once

#include "sim/aie/design/mlir/syntax.hpp"

namespace tilesim::design {

inline constexpr std::size_t max_text_bytes = 32 << 20;
inline constexpr std::size_t max_tokens = 4'000'000;
inline constexpr unsigned max_nesting = 100;

/// The operations at the top of a file. They point into `text` and `file`. Throws BadRequest.
std::vector<Op> parse(std::string_view text, std::string_view file);

}  // namespace tilesim::design
