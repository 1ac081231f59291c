#include "sim/check/contract/layout.hpp"

#include <algorithm>
#include <ranges>

namespace tilesim::check {
namespace {

// Calls `move` with each packed index and the plain index that belongs there.
template <class Move>
void walk(const Layout& layout, std::size_t count, const Move& move) {
  for (std::size_t packed = 0; packed < count; ++packed) {
    std::size_t rest = packed, plain = 0, tile = 1;
    for (const auto [size, stride] : std::views::reverse(layout.stream)) {
      plain += rest % size * stride;
      rest /= size;
      tile *= size;
    }
    move(packed, rest * tile + plain);
  }
}

}  // namespace

Layout Layout::blocked(std::uint64_t rows, std::uint64_t columns, std::uint64_t block_rows,
                       std::uint64_t block_columns, bool col_maj) {
  const Dimension down{rows / block_rows, block_rows * columns}, row{block_rows, columns};
  const Dimension across{columns / block_columns, block_columns}, column{block_columns, 1};
  return col_maj ? Layout{{across, down, column, row}} : Layout{{down, across, row, column}};
}

bool Layout::visits_each_once(std::uint64_t count) const {
  std::vector<Dimension> innermost_first = stream;
  std::erase_if(innermost_first, [](const Dimension& dimension) { return dimension.size == 1; });
  std::ranges::sort(innermost_first, {}, &Dimension::stride);
  std::uint64_t covered = 1;
  for (const auto& [size, stride] : innermost_first) {
    if (stride != covered) return false;
    covered *= size;
  }
  return stream.empty() || covered == count;
}

Values Layout::pack(const Values& plain) const {
  Values packed(plain.size());
  walk(*this, plain.size(), [&](std::size_t to, std::size_t from) { packed[to] = plain[from]; });
  return packed;
}

Values Layout::unpack(const Values& packed) const {
  Values plain(packed.size());
  walk(*this, packed.size(), [&](std::size_t from, std::size_t to) { plain[to] = packed[from]; });
  return plain;
}

}  // namespace tilesim::check
