// Slow, obvious definitions of the float operations in exact rationals. They share no code with
// isa/, and follow the wording of docs/aie/float.md. Floats go in and come out as bit patterns.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "isa/numeric/rounding_mode.hpp"

namespace tilesim::float_oracle {

using numeric::Rounding;
using Word = std::uint32_t;
using Half = std::uint16_t;
using Words = std::vector<Word>;
using Products = std::vector<std::pair<Half, Half>>;

/// For any word but a NaN.
Half narrow(Word, Rounding);
/// For a finite half.
Word widen(Half);
std::int32_t to_integer(Word, int shift, Rounding);
Word from_integer(std::int32_t, int shift);

Word add(Word a, Word b);
/// Whether a binary32, subnormals included, is exactly a + b, and `sum` is not that number.
bool misses_exact_sum(Word a, Word b, Word sum);
Word aie2_mac(const Products&, const Words& accumulators);
Word aie2p_mac(Half a, Half b, const Words& accumulators);

struct Block {
  int exponent = 0;
  std::vector<int> mantissas;
};

Block to_block(std::span<const Word>, Rounding);
Word block_mac(const Block& a, const Block& b, const Words& accumulators);

/// For a finite half.
Half exp2(Half);

/// For a normal x, positive under a root.
bool is_nearest_reciprocal(Word x, Word result);
bool is_nearest_root(Word x, Word result);
bool is_nearest_reciprocal_root(Word x, Word result);

}  // namespace tilesim::float_oracle
