#include "isa/ame/semantics/transpose.hpp"

#include <cstring>
#include <utility>

namespace tilesim::ame::semantics {
namespace {

/// Interleaving the upper half of the rows with the lower, log2(side) times, transposes a block.
template <class Element, std::size_t... lane>
[[gnu::always_inline]] inline void by_blocks(const std::uint8_t* from, std::uint8_t* to,
                                             std::size_t tile, std::index_sequence<lane...>) {
  constexpr std::size_t side = sizeof...(lane), half = side / 2;
  using Row = Element __attribute__((ext_vector_type(side)));
  const auto offset = [tile](std::size_t row, std::size_t column) {
    return (row * tile + column) * sizeof(Element);
  };
  for (std::size_t i = 0; i < tile; i += side) {
    for (std::size_t j = 0; j < tile; j += side) {
      Row rows[side];
      (std::memcpy(&rows[lane], from + offset(i + lane, j), sizeof(Row)), ...);
#pragma unroll
      for (std::size_t round = 1; round < side; round *= 2) {
        const Row old[] = {rows[lane]...};
#pragma unroll
        for (std::size_t r = 0; r < half; ++r) {
          rows[2 * r] =
              __builtin_shufflevector(old[r], old[r + half], (lane / 2 + lane % 2 * side)...);
          rows[2 * r + 1] = __builtin_shufflevector(old[r], old[r + half],
                                                    (half + lane / 2 + lane % 2 * side)...);
        }
      }
      (std::memcpy(to + offset(j + lane, i), &rows[lane], sizeof(Row)), ...);
    }
  }
}

#ifdef __x86_64__
__attribute__((target("avx512f"))) void words_with_avx512(const std::uint8_t* from,
                                                          std::uint8_t* to, std::size_t tile) {
  by_blocks<std::uint32_t>(from, to, tile, std::make_index_sequence<16>());
}
#endif

void words(const std::uint8_t* from, std::uint8_t* to, std::size_t tile) {
#ifdef __x86_64__
  if (tile >= 16 && __builtin_cpu_supports("avx512f")) return words_with_avx512(from, to, tile);
#endif
  by_blocks<std::uint32_t>(from, to, tile, std::make_index_sequence<4>());
}

void by_elements(const std::uint8_t* from, std::uint8_t* to, std::size_t tile, unsigned bits) {
  for (std::size_t i = 0; i < tile; ++i) {
    for (std::size_t j = 0; j < tile; ++j) {
      const std::size_t source = j * tile + i, target = i * tile + j;
      if (bits == 4) {
        const unsigned nibble = from[source / 2] >> (source % 2 * 4) & 15;
        to[target / 2] = target % 2 ? to[target / 2] | nibble << 4 : nibble;
      } else {
        std::memcpy(to + target * bits / 8, from + source * bits / 8, bits / 8);
      }
    }
  }
}

}  // namespace

void transpose(const std::uint8_t* from, std::uint8_t* to, unsigned squares, unsigned tile,
               unsigned element_bits) {
  const std::size_t square_bytes = tile * tile * element_bits / 8;
  for (unsigned s = 0; s < squares; ++s, from += square_bytes, to += square_bytes) {
    if (element_bits == 8 && tile >= 16)
      by_blocks<std::uint8_t>(from, to, tile, std::make_index_sequence<16>());
    else if (element_bits == 8 && tile >= 8)
      by_blocks<std::uint8_t>(from, to, tile, std::make_index_sequence<8>());
    else if (element_bits == 16 && tile >= 8)
      by_blocks<std::uint16_t>(from, to, tile, std::make_index_sequence<8>());
    else if (element_bits == 32 && tile >= 4)
      words(from, to, tile);
    else
      by_elements(from, to, tile, element_bits);
  }
}

}  // namespace tilesim::ame::semantics
