#include "isa/ame/semantics/host_product.hpp"

#include "isa/ame/semantics/host_mode.hpp"
#include "isa/ame/semantics/host_vectors.hpp"
#include "isa/numeric/binary32.hpp"

namespace tilesim::ame::semantics {
namespace {

namespace binary32 = numeric::binary32;
namespace ieee = numeric::ieee;
using Word = std::uint32_t;

enum class Terms { words, pairs, floats };

template <Terms terms, std::size_t lanes>
TILESIM_INLINE inline void add_terms(Vector<Word, lanes>& sums, const Vector<Word, lanes>& x,
                                     const Vector<Word, lanes>& y) {
  using Words = Vector<Word, lanes>;
  if constexpr (terms == Terms::words) {
    sums += x * y;
  } else if constexpr (terms == Terms::pairs) {
    using Halves = Vector<std::int16_t, 2 * lanes>;
    using Wide = Vector<Word, 2 * lanes>;
    const Wide products = __builtin_convertvector(__builtin_bit_cast(Halves, x), Wide) *
                          __builtin_convertvector(__builtin_bit_cast(Halves, y), Wide);
    sums += products.even + products.odd;
  } else {
    using Floats = Vector<float, lanes>;
    sums = __builtin_bit_cast(Words, __builtin_elementwise_fma(__builtin_bit_cast(Floats, x),
                                                               __builtin_bit_cast(Floats, y),
                                                               __builtin_bit_cast(Floats, sums)));
  }
}

/// Keeps a block of `down` rows by `across` vectors in host registers.
template <Terms terms, std::size_t lanes, std::size_t down, std::size_t across>
TILESIM_INLINE inline void multiply_blocks(const HostProduct product, std::size_t rows) {
  using Words = Vector<Word, lanes>;
  const auto [a, b, out, tile, squares] = product;
  for (std::size_t i = 0; i < rows; i += down) {
    for (std::size_t j = 0; j < tile; j += across * lanes) {
      Words sums[down * across];
      const auto place = [&](std::size_t v) {
        return out + sizeof(Word) * ((i + v / across) * tile + j + v % across * lanes);
      };
#pragma unroll
      for (std::size_t v = 0; v < down * across; ++v)
        std::memcpy(&sums[v], place(v), sizeof(Words));
      for (std::size_t square = 0; square < squares * tile * tile; square += tile * tile) {
        for (std::size_t k = 0; k < tile; ++k) {
#pragma unroll
          for (std::size_t v = 0; v < down * across; ++v) {
            const Words x = read<Word>(a, square + (i + v / across) * tile + k);
            Words y;
            std::memcpy(&y, b + sizeof(Word) * (square + k * tile + j + v % across * lanes),
                        sizeof y);
            add_terms<terms, lanes>(sums[v], x, y);
          }
        }
      }
#pragma unroll
      for (std::size_t v = 0; v < down * across; ++v)
        std::memcpy(place(v), &sums[v], sizeof(Words));
    }
  }
}

template <Terms terms>
TILESIM_INLINE inline void multiply_one_row(const HostProduct product) {
  multiply_blocks<terms, 16, 1, 1>(product, 1);
  const std::size_t row = sizeof(Word) * product.tile;
  for (std::size_t done = row; done < row * product.tile; done *= 2)
    std::memcpy(product.sums + done, product.sums, done);
}

/// Never inlined, so that no arithmetic can move past a change of the host's rounding mode.
template <Terms terms>
[[gnu::noinline]] void multiply(const HostProduct& product) {
  with_host_vectors([&](auto level) TILESIM_INLINE {
    const std::size_t tile = product.tile;
    if (tile >= 16 && has_one_row(product)) return multiply_one_row<terms>(product);
    if constexpr (level == HostLevel::avx512) {
      if (tile >= 32) return multiply_blocks<terms, 16, 8, 2>(product, tile);
      if (tile == 16) return multiply_blocks<terms, 16, 8, 1>(product, tile);
    } else if constexpr (level == HostLevel::avx2) {
      if (tile >= 16) return multiply_blocks<terms, 8, 4, 2>(product, tile);
    }
    if (tile >= 8) return multiply_blocks<terms, 8, 4, 1>(product, tile);
    multiply_blocks<terms, 4, 4, 1>(product, tile);
  });
}

bool any_nan(const std::uint8_t* words, std::size_t count) {
  return with_host_vectors([=](auto) TILESIM_INLINE {
    Word largest = 0;
    for (std::size_t i = 0; i < count; ++i)
      largest = std::max(largest, binary32::magnitude(read<Word>(words, i)));
    return binary32::is_nan(largest);
  });
}

/// Every element in column k of A meets every element in row k of B.
bool multiplies_zero_by_infinity(const HostProduct& product) {
  const std::size_t tile = product.tile;
  const auto holds = [tile](const std::uint8_t* line, std::size_t step, Word magnitude) {
    for (std::size_t i = 0; i < tile; ++i)
      if (binary32::magnitude(read<Word>(line, i * step)) == magnitude) return true;
    return false;
  };
  for (std::size_t square = 0; square < product.squares; ++square) {
    for (std::size_t k = 0; k < tile; ++k) {
      const std::uint8_t* column = product.a + sizeof(Word) * (square * tile * tile + k);
      const std::uint8_t* row = product.b + sizeof(Word) * (square * tile + k) * tile;
      if ((holds(column, tile, binary32::infinity) && holds(row, 1, 0)) ||
          (holds(row, 1, binary32::infinity) && holds(column, tile, 0)))
        return true;
    }
  }
  return false;
}

}  // namespace

bool has_one_row(const HostProduct& product) {
  const std::size_t row = sizeof(Word) * product.tile, square = row * product.tile;
  const auto repeats = [&](const std::uint8_t* words) {
    return read<Word>(words, 0) == read<Word>(words, product.tile) &&
           std::memcmp(words, words + row, square - row) == 0;
  };
  for (std::size_t i = 0; i < product.squares; ++i)
    if (!repeats(product.a + i * square)) return false;
  return repeats(product.sums);
}

void multiply_words(const HostProduct& product) { multiply<Terms::words>(product); }
void multiply_pairs(const HostProduct& product) { multiply<Terms::pairs>(product); }

bool can_multiply_floats(ieee::Mode mode) {
  return host_level() >= HostLevel::avx2 && mode <= ieee::Mode::up;
}

unsigned multiply_floats(const HostProduct& product, ieee::Mode mode, unsigned raised) {
  const HostMode host(mode, raised);
  multiply<Terms::floats>(product);
  const unsigned flags = HostMode::flags();
  const std::size_t count = product.tile * product.tile;
  if (!any_nan(product.sums, count)) return flags;
  for (std::size_t i = 0; i < count; ++i)
    if (binary32::is_nan(read<Word>(product.sums, i))) write(product.sums, i, binary32::quiet_nan);
  // Zero times infinity is invalid even when added to a quiet NaN, but not on x86.
  return flags | (multiplies_zero_by_infinity(product) ? ieee::invalid : 0);
}

}  // namespace tilesim::ame::semantics
