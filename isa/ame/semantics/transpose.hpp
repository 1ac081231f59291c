#pragma once

#include <cstdint>

namespace tilesim::ame::semantics {

/// Transposes each of a run of squares. `from` and `to` do not overlap.
void transpose(const std::uint8_t* from, std::uint8_t* to, unsigned squares, unsigned tile,
               unsigned element_bits);

}  // namespace tilesim::ame::semantics
