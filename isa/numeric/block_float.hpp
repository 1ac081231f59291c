// bfp16: int8 mantissas that share an exponent byte E, each worth mantissa * 2^(E - 133).
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "isa/numeric/binary32.hpp"

namespace tilesim::numeric {

/// A mantissa has six bits below the point.
inline constexpr int block_fraction_bits = 6;

struct BlockExponent {
  std::uint8_t field;
  bool exact;  ///< No mantissa was rounded.
};

/// Rounds binary32 words to the largest one's exponent, or to one more if a mantissa reaches 128.
constexpr BlockExponent to_block(std::span<const std::uint32_t> words, Rounding mode,
                                 std::span<std::int8_t> mantissas) {
  using namespace binary32;
  int field = 0;
  for (const std::uint32_t word : words)
    if (magnitude(word) != 0) field = std::max(field, exponent(word) + bias);

  for (;; ++field) {
    bool exact = true;
    bool fits = true;
    for (std::size_t i = 0; i < words.size(); ++i) {
      const unsigned shift =
          field - bias - exponent(words[i]) + fraction_bits - block_fraction_bits;
      const std::int64_t mantissa = shift_right(significand(words[i]), shift, mode);
      exact &= discarded(significand(words[i]), shift) == Discarded::nothing;
      fits &= mantissa <= INT8_MAX;
      mantissas[i] = std::min<std::int64_t>(mantissa, INT8_MAX);
    }
    if (fits || field == UINT8_MAX) return {static_cast<std::uint8_t>(field), exact};
  }
}

}  // namespace tilesim::numeric
