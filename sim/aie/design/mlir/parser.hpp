#pragma once

#include "sim/aie/design/mlir/syntax.hpp"

namespace tilesim::design {

inline constexpr std::size_t max_text_bytes = 32 << 20;
inline constexpr std::size_t max_tokens = 4'000'000;
inline constexpr unsigned max_nesting = 100;
inline constexpr std::int64_t max_results = 256;

/// The operations at the top of a file, each in its custom form and today's spelling, with aliases
/// written out and locations made origins. They point into `text` and `file`. Throws BadRequest, or
/// CannotBuild.
std::vector<Op> parse(std::string_view text, std::string_view file);

/// Of a piece of an operation.
std::vector<Term> parse_terms(std::string_view text);

}  // namespace tilesim::design
