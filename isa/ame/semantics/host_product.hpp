#pragma once

#include <cstddef>
#include <cstdint>

#include "isa/numeric/ieee.hpp"

// Products of squares of 32-bit words, on the host's vector unit.
namespace tilesim::ame::semantics {

/// Adds a * b to `sums`. The tile is at least 4.
struct HostProduct {
  const std::uint8_t *a, *b;
  std::uint8_t* sums;
  std::size_t tile, squares;
};

/// Whether every row has the same sums and the same factors, as in GEMV. One row is then enough.
bool has_one_row(const HostProduct& product);

/// Modulo 2^32.
void multiply_words(const HostProduct& product);
/// The same, where each word of a source holds two signed 16-bit terms.
void multiply_pairs(const HostProduct& product);

/// Whether the host has a fused multiply-add that rounds in that way.
bool can_multiply_floats(numeric::ieee::Mode mode);
/// One rounding for each term, in order. Returns the flags, and perhaps some that were `raised`
/// before.
unsigned multiply_floats(const HostProduct& product, numeric::ieee::Mode mode, unsigned raised);

}  // namespace tilesim::ame::semantics
