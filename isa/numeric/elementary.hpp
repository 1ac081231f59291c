// AIE2P's built-in functions, on bit patterns.
#pragma once

#include <cstdint>

namespace tilesim::numeric {

/// bfloat16 to bfloat16: a straight line between powers of two, up to 6.15% high.
std::uint16_t linear_exp2(std::uint16_t x);

/// bfloat16 to bfloat16: x itself up to 0.5, straight pieces up to 3, and 1 from there.
std::uint16_t piecewise_tanh(std::uint16_t x);

/// Whether x falls on those pieces, of which only error bounds are published.
bool on_tanh_pieces(std::uint16_t x);

/// A binary32 result, rounded to nearest. Subnormal arguments and results count as zero.
struct Rounded {
  std::uint32_t word;
  bool exact;  ///< A normal argument gave a normal result, with nothing to round.
};

Rounded reciprocal(std::uint32_t x);
Rounded square_root(std::uint32_t x);
Rounded reciprocal_square_root(std::uint32_t x);

}  // namespace tilesim::numeric
