#include "isa/ame/semantics/transpose.hpp"

#include <cstring>
#include <utility>

#include "isa/ame/semantics/host_vectors.hpp"

namespace tilesim::ame::semantics {
namespace {

/// Interleaving the upper half of the rows with the lower, log2(side) times, transposes a block.
template <class Element, std::size_t... lane>
TILESIM_INLINE inline void by_blocks(const std::uint8_t* from, std::uint8_t* to, std::size_t tile,
                                     std::index_sequence<lane...>) {
  constexpr std::size_t side = sizeof...(lane), half = side / 2;
  using Row = Vector<Element, side>;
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

/// In the largest blocks that suit the host. A shuffle of bytes is quick only within 16 of them.
template <class Element>
void on_host(const std::uint8_t* from, std::uint8_t* to, std::size_t tile) {
  with_host_vectors([=](auto level) TILESIM_INLINE {
    constexpr std::size_t words = level == HostLevel::avx512 ? 16
                                  : level == HostLevel::avx2 ? 8
                                                             : 4;
    constexpr std::size_t side = sizeof(Element) == 4 ? words : 16 / sizeof(Element);
    if (tile >= side) return by_blocks<Element>(from, to, tile, std::make_index_sequence<side>());
    by_blocks<Element>(from, to, tile, std::make_index_sequence<4>());
  });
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
    if (element_bits == 8 && tile >= 4)
      on_host<std::uint8_t>(from, to, tile);
    else if (element_bits == 16 && tile >= 4)
      on_host<std::uint16_t>(from, to, tile);
    else if (element_bits == 32 && tile >= 4)
      on_host<std::uint32_t>(from, to, tile);
    else
      by_elements(from, to, tile, element_bits);
  }
}

}  // namespace tilesim::ame::semantics
