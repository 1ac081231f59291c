// The matrix shapes that AMD's API offers, and the multiplier mode that each is tiled onto.
#pragma once

#include "multiplier.hpp"

namespace aie::detail {

enum class Numbers { integers, floats, complex_by_real, complex };

/// How the accumulator registers hold C between multiplies.
enum class Layout {
  rows,           ///< Row-major, padded below if the mode has more rows.
  column_halves,  ///< The left half of every row, then the right halves.
  padded_rows,    ///< Each row padded to the mode's columns.
  two_channels,   ///< The upper and lower four rows interleaved, as channels.
};

struct Tiling {
  unsigned m, k, n;
  Shape mode;
  /// The accumulator that may be asked for; 0 is either. The mode decides which one is given.
  unsigned asked_bits = 0;
  /// The second block of A's rows is shifted into place, where other shapes name its register.
  bool shifts_rows = false;
  /// Whether B may be dense, and the mode that takes it sparse, if any.
  bool dense = true;
  Shape sparse_mode = {};

  [[nodiscard]] constexpr Layout layout() const {
    if (mode.channels == 2) return Layout::two_channels;
    // An outer product on a 4x2x4 mode is reshaped, not cut.
    if (k == 1 || n == mode.columns) return Layout::rows;
    return n > mode.columns ? Layout::column_halves : Layout::padded_rows;
  }
};

struct MatrixShape {
  Numbers numbers;
  unsigned a_bits, b_bits;
  Tiling tiling;
};

constexpr Shape on(unsigned m, unsigned k, unsigned n, unsigned channels = 1) {
  return Shape::matrix(m, k, n, channels);
}
inline constexpr bool shifting = true;
inline constexpr unsigned either = 0;

/// Complex shapes run on no mode: they are sums of elementwise products.
constexpr Tiling whole(unsigned m, unsigned k, unsigned n) { return {m, k, n, on(m, k, n)}; }
constexpr Tiling sparse(unsigned m, unsigned k, unsigned n, Shape mode, unsigned asked_bits) {
  return {m, k, n, mode, asked_bits, false, false, mode};
}

// Float modes that the machine lacks are chains of elementwise products.
// clang-format off
inline constexpr MatrixShape matrix_shapes[] = {
#if __AIE_ARCH__ == 20
    {Numbers::integers,  8,  4, {4, 16, 8, on(4, 16, 8), 32}},
    {Numbers::integers,  8,  4, {8, 16, 8, on(4, 16, 8), 32}},
    {Numbers::integers,  8,  4, {4, 32, 8, on(4, 16, 8), 32}},
    {Numbers::integers,  8,  8, {4,  8, 4, on(4, 8, 4), 32}},
    {Numbers::integers,  8,  8, {4, 16, 4, on(4, 8, 4), 32}},
    {Numbers::integers,  8,  8, {8,  8, 4, on(4, 8, 4), 32}},
    {Numbers::integers,  8,  8, {2,  8, 8, on(4, 8, 8), 32}},
    {Numbers::integers,  8,  8, {4,  8, 8, on(4, 8, 8), 32}},
    {Numbers::integers,  8,  8, {8,  8, 8, on(4, 8, 8), 32, shifting}},
    {Numbers::integers,  8,  8, {1, 16, 8, on(4, 8, 8), 32}},
    {Numbers::integers,  8,  8, {2, 16, 8, on(4, 8, 8), 32}},
    {Numbers::integers,  8,  8, {4, 16, 8, on(4, 8, 8), 32}},
    {Numbers::integers,  8, 16, {4,  4, 4, on(4, 4, 4), 32}},
    {Numbers::integers,  8, 16, {4,  4, 8, on(2, 4, 8), 32}},
    {Numbers::integers, 16,  8, {4,  4, 4, on(4, 4, 4, 2), 32}},
    {Numbers::integers, 16,  8, {8,  4, 4, on(4, 4, 4, 2), 32}},
    {Numbers::integers, 16,  8, {4,  8, 4, on(4, 8, 4), 32}},
    {Numbers::integers, 16,  8, {4,  4, 8, on(4, 4, 8), 32}},
    {Numbers::integers, 16,  8, {8,  4, 8, on(4, 4, 8), 32, shifting}},
    {Numbers::integers, 16,  8, {2,  8, 8, on(2, 8, 8), 32}},
    {Numbers::integers, 16, 16, {4,  2, 8, on(4, 2, 8), 32}},
    {Numbers::integers, 16, 16, {8,  2, 8, on(4, 2, 8), 32, shifting}},
    {Numbers::integers, 16, 16, {8,  1, 8, on(4, 2, 8), 32, shifting}},
    {Numbers::integers, 16, 16, {4,  4, 4, on(4, 4, 4), either}},
    {Numbers::integers, 16, 16, {2,  4, 8, on(2, 4, 8), either}},
    {Numbers::integers, 16, 16, {4,  4, 8, on(2, 4, 8), either, shifting}},
    {Numbers::integers, 16, 32, {4,  4, 4, on(4, 4, 4), 64}},
    {Numbers::integers, 16, 32, {2,  4, 8, on(2, 4, 8), 64}},
    {Numbers::integers, 32, 16, {4,  2, 4, on(4, 2, 4), 64}},
    {Numbers::integers, 32, 16, {4,  1, 8, on(4, 2, 4), 64, shifting}},
    {Numbers::integers, 32, 16, {4,  4, 4, on(4, 4, 4), 64}},
    {Numbers::integers, 32, 16, {2,  4, 8, on(2, 4, 8), 64}},
    {Numbers::integers, 32, 16, {4,  4, 8, on(2, 4, 8), 64, shifting}},
    {Numbers::integers, 32, 32, {4,  2, 4, on(4, 2, 4), 64}},
    {Numbers::integers, 32, 32, {8,  2, 4, on(4, 2, 4), 64}},
    {Numbers::integers, 32, 32, {4,  4, 4, on(4, 2, 4), 64}},
    {Numbers::integers, 32, 32, {4,  1, 8, on(4, 2, 4), 64, shifting}},
    {Numbers::floats,   16, 16, {4,  8, 4, on(4, 8, 4)}},
    {Numbers::floats,   16, 16, {8,  8, 4, on(4, 8, 4)}},
    {Numbers::floats,   16, 16, {4,  8, 8, on(4, 8, 4)}},
    {Numbers::floats,   16, 16, {8,  8, 8, on(4, 8, 4)}},
    {Numbers::integers,  8,  8, sparse(4, 16,  8, on(4, 16, 8), 32)},
    {Numbers::integers,  8,  8, sparse(8, 16,  8, on(4, 16, 8), 32)},
    {Numbers::integers,  8,  8, sparse(4, 16, 16, on(4, 16, 8), 32)},
    {Numbers::integers, 16,  8, sparse(2, 16,  8, on(2, 16, 8), 32)},
    {Numbers::integers, 16,  8, sparse(4, 16,  8, on(2, 16, 8), 32)},
    {Numbers::integers, 16, 16, sparse(2,  8,  8, on(2, 8, 8), either)},
    {Numbers::integers, 16, 16, sparse(4,  8,  8, on(2, 8, 8), either)},
    {Numbers::integers, 16, 16, sparse(2,  8, 16, on(2, 8, 8), either)},
    {Numbers::floats,   16, 16, sparse(4, 16,  4, on(4, 16, 4), either)},
    {Numbers::floats,   16, 16, sparse(4, 16,  8, on(4, 16, 4), either)},
    {Numbers::complex_by_real, 32, 16, whole(2, 4, 8)},
    {Numbers::complex_by_real, 32, 16, whole(4, 4, 4)},
    {Numbers::complex_by_real, 32, 32, whole(2, 4, 8)},
    {Numbers::complex_by_real, 32, 32, whole(4, 4, 4)},
    {Numbers::complex_by_real, 64, 16, whole(4, 2, 4)},
    {Numbers::complex_by_real, 64, 16, whole(4, 4, 4)},
    {Numbers::complex_by_real, 64, 32, whole(4, 2, 4)},
    {Numbers::complex, 32, 32, whole(1, 4, 8)},
    {Numbers::complex, 32, 32, whole(2, 4, 8)},
    {Numbers::complex, 64, 32, whole(1, 2, 4)},
    {Numbers::complex, 64, 32, whole(1, 2, 8)},
    {Numbers::complex, 64, 32, whole(2, 2, 8)},
    {Numbers::complex, 64, 32, whole(1, 4, 8)},
    {Numbers::complex, 64, 32, whole(2, 4, 8)},
    {Numbers::complex, 64, 64, whole(1, 2, 8)},
#else
    {Numbers::integers,  8,  4, {4, 16, 16, on(4, 16, 16), 32}},
    {Numbers::integers,  8,  8, {2,  8, 8, on(8, 8, 8), 32}},
    {Numbers::integers,  8,  8, {4,  8, 8, on(8, 8, 8), 32}},
    {Numbers::integers,  8,  8, {8,  8, 8, on(8, 8, 8), 32}},
    {Numbers::integers,  8,  8, {4, 16, 8, on(8, 8, 8), 32}},
    {Numbers::integers,  8, 16, {8,  2, 8, on(8, 2, 8), 32}},
    {Numbers::integers,  8, 16, {4,  4, 8, on(4, 4, 8), 32}},
    {Numbers::integers, 16,  8, {4,  4, 8, on(8, 4, 8), 32}},
    {Numbers::integers, 16,  8, {8,  4, 8, on(8, 4, 8), 32}},
    {Numbers::integers, 16,  8, {4,  8, 8, on(4, 8, 8), either}},
    {Numbers::integers, 16, 16, {4,  2, 8, on(8, 2, 8), 32}},
    {Numbers::integers, 16, 16, {8,  2, 8, on(8, 2, 8), 32}},
    {Numbers::integers, 16, 16, {8,  1, 8, on(8, 2, 8), 32}},
    {Numbers::integers, 16, 16, {2,  4, 8, on(4, 4, 8), either}},
    {Numbers::integers, 16, 16, {4,  4, 8, on(4, 4, 8), either}},
    {Numbers::integers, 16, 32, {4,  4, 8, on(4, 4, 8), 64}},
    {Numbers::integers, 32, 16, {4,  2, 8, on(4, 2, 8), 64}},
    {Numbers::integers, 32, 16, {4,  1, 8, on(4, 2, 8), 64}},
    {Numbers::integers, 32, 16, {2,  4, 8, on(4, 4, 8), 64}},
    {Numbers::integers, 32, 16, {4,  4, 8, on(4, 4, 8), 64}},
    {Numbers::integers, 32, 32, {4,  2, 8, on(4, 2, 8), 64}},
    {Numbers::integers, 32, 32, {8,  2, 8, on(4, 2, 8), 64}},
    {Numbers::integers, 32, 32, {4,  1, 8, on(4, 2, 8), 64}},
    {Numbers::integers, 32, 32, {4,  4, 8, on(4, 2, 8), 64}},
    {Numbers::integers, 32, 32, {4,  4, 4, on(4, 2, 8), 64}},
    {Numbers::integers,  8,  8, sparse(4, 16, 8, on(8, 16, 8), 32)},
    {Numbers::integers,  8,  8, sparse(8, 16, 8, on(8, 16, 8), 32)},
    {Numbers::integers, 16,  8, sparse(2, 16, 8, on(4, 16, 8), either)},
    {Numbers::integers, 16,  8, sparse(4, 16, 8, on(4, 16, 8), either)},
    {Numbers::integers, 16, 16, sparse(2,  8, 8, on(4, 8, 8), either)},
    {Numbers::integers, 16, 16, sparse(4,  8, 8, on(4, 8, 8), either)},
    {Numbers::complex_by_real, 32, 16, whole(4, 4, 8)},
    {Numbers::complex_by_real, 32, 16, whole(2, 4, 8)},
    {Numbers::complex, 32, 32, whole(1, 4, 8)},
    {Numbers::complex, 32, 32, whole(2, 2, 16)},
    {Numbers::complex, 64, 32, whole(1, 2, 4)},
    {Numbers::complex, 64, 32, whole(1, 2, 8)},
    {Numbers::complex, 64, 32, whole(1, 2, 16)},
    {Numbers::complex, 64, 64, whole(1, 2, 8)},
    {Numbers::floats,   16, 16, {4,  8, 4, on(8, 8, 4)}},
    {Numbers::floats,   16, 16, {8,  8, 4, on(8, 8, 4)}},
#if AIE_API_EMULATE_BFLOAT16_MMUL_WITH_BFP16
    {Numbers::floats,   16, 16, {4,  8, 8, on(8, 8, 8)}},
    {Numbers::floats,   16, 16, {8,  8, 8, on(8, 8, 8)}},
#else
    {Numbers::floats,   16, 16, {4,  8, 8, on(4, 8, 8)}},
    {Numbers::floats,   16, 16, {8,  8, 8, on(4, 8, 8)}},
#endif
#endif
    {Numbers::floats,   16, 16, {8,  1, 8, on(8, 1, 8)}},
    {Numbers::floats,   32, 32, {4,  8, 4, on(4, 8, 4)}},
    {Numbers::floats,   32, 32, {4,  1, 4, on(4, 1, 4)}},
    {Numbers::floats,   32, 32, {4,  1, 8, on(4, 1, 8)}},
};
// clang-format on

/// The tiling of a shape, or one with no rows if the target has none.
template <class A, class B, class Tag>
constexpr Tiling find_tiling(unsigned m, unsigned k, unsigned n) {
  // As in AMD's API, only the width of the tag counts.
  constexpr bool floats = is_floating_point_v<A> || BlockType<A>;
  Tiling found{};
  if constexpr (BlockType<B>) {
#if __AIE_ARCH__ == 21
    constexpr bool eights = floats && std::is_same_v<B, bfp16ebs8>;
    if (eights && m == 8 && k == 8 && n == 8 && tilesim::OneOf<A, B, bfloat16>)
      return {m, k, n, on(8, 8, 8)};
    if (eights && m == 8 && k == 8 && n == 16 && std::is_same_v<A, B>)
      return {m, k, n, on(4, 8, 16)};
#endif
  } else if constexpr (floats && (ComplexType<A> || ComplexType<B>)) {
    if (Factors<A, B> && m == 2 && k == 8 && n == 2) return whole(m, k, n);
  } else if constexpr (Factors<A, B> && (!floats || accum_bits_v<Tag> == 32) &&
                       ComplexTag<Tag> == ComplexType<A>) {
    constexpr Numbers wanted = ComplexType<B>   ? Numbers::complex
                               : ComplexType<A> ? Numbers::complex_by_real
                               : floats         ? Numbers::floats
                                                : Numbers::integers;
    for (const auto& [numbers, a_bits, b_bits, tiling] : matrix_shapes) {
      if (numbers != wanted || a_bits != type_bits_v<A> || b_bits != type_bits_v<B> ||
          tiling.m != m || tiling.k != k || tiling.n != n || (ComplexType<B> && !ComplexType<A>) ||
          (tiling.asked_bits != either && tiling.asked_bits != accum_bits_v<Tag>)) {
        continue;
      }
      // A shape with both forms has its dense row first.
      if (found.m == 0) found = tiling;
      found.sparse_mode = tiling.sparse_mode;
    }
  }
  return found;
}

}  // namespace aie::detail
