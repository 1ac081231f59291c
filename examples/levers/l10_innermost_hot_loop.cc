// Only an innermost loop is pipelined, and here that is a short sum that fills and drains for every
// tile. With the sum unrolled and the tile loops folded into one, whole tiles overlap.
//
// Arguments: in:random:4096 in:random:4096 out:c.npy:4096
#include <aie_api/aie.hpp>

// C = A * B in 8 x 8 tiles. A's lie by rows, and B's by columns.
using Mmul = aie::mmul<8, 8, 8, int8, int8>;
constexpr unsigned rows = 8, depth = 8, columns = 8, tile = 64, scale_bits = 12;

extern "C" void before(const int8* restrict a, const int8* restrict b, int8* restrict c) {
  for (unsigned row = 0; row < rows; ++row) {
    for (unsigned column = 0; column < columns; ++column, c += tile) {
      const int8 *left = a + row * depth * tile, *right = b + column * depth * tile;
      Mmul sum(aie::zeros<acc32, tile>());
      for (unsigned k = 0; k < depth; ++k, left += tile, right += tile) {
        sum.mac(aie::load_v<tile>(left), aie::load_v<tile>(right));
      }
      aie::store_v(c, sum.to_vector<int8>(scale_bits));
    }
  }
}

extern "C" void after(const int8* restrict a, const int8* restrict b, int8* restrict c) {
  for (unsigned at = 0; at < rows * columns; ++at, c += tile) {
    const int8 *left = a + at / columns * depth * tile, *right = b + at % columns * depth * tile;
    Mmul sum(aie::zeros<acc32, tile>());
#pragma clang loop unroll(full)
    for (unsigned k = 0; k < depth; ++k, left += tile, right += tile) {
      sum.mac(aie::load_v<tile>(left), aie::load_v<tile>(right));
    }
    aie::store_v(c, sum.to_vector<int8>(scale_bits));
  }
}
