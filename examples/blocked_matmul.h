// C = A * B for matrices that arrive in blocks, as a DMA would deliver them: the blocks are in
// row-major order, and so are the elements of each.
#pragma once

#include <aie_api/aie.hpp>

// Each load feeds two multiplies, and the four accumulators do not wait for one another.
template <class Mmul, unsigned M, unsigned K, unsigned N, class In, class Out>
inline void blocked_matmul(const In* restrict a, const In* restrict b, Out* restrict c) {
  constexpr unsigned rows = M / Mmul::M, depth = K / Mmul::K, columns = N / Mmul::N;
  static_assert(rows % 2 == 0 && columns % 2 == 0);

  for (unsigned row = 0; row < rows; row += 2) {
    for (unsigned column = 0; column < columns; column += 2) {
      Mmul c00, c01, c10, c11;
      for (unsigned k = 0; k < depth; ++k) {
        const auto a0 = aie::load_v<Mmul::size_A>(a + (row * depth + k) * Mmul::size_A);
        const auto a1 = aie::load_v<Mmul::size_A>(a + ((row + 1) * depth + k) * Mmul::size_A);
        const auto b0 = aie::load_v<Mmul::size_B>(b + (k * columns + column) * Mmul::size_B);
        const auto b1 = aie::load_v<Mmul::size_B>(b + (k * columns + column + 1) * Mmul::size_B);
        c00.mac(a0, b0);
        c01.mac(a0, b1);
        c10.mac(a1, b0);
        c11.mac(a1, b1);
      }
      Out* top = c + (row * columns + column) * Mmul::size_C;
      Out* bottom = top + columns * Mmul::size_C;
      aie::store_v(top, c00.template to_vector<Out>());
      aie::store_v(top + Mmul::size_C, c01.template to_vector<Out>());
      aie::store_v(bottom, c10.template to_vector<Out>());
      aie::store_v(bottom + Mmul::size_C, c11.template to_vector<Out>());
    }
  }
}
