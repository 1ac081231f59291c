// The sum is pipelined, but each tile then loads, adds to and stores C with nothing to overlap. Two
// tiles a pass share one wide load of A, and their epilogues fill each other's waits.
//
// Arguments: in:random:2048 in:random:2048 inout:random:1024:c.npy
#include <aie_api/aie.hpp>

// C += A * B. A tile of A lies beside the one below it, and so does a tile of C.
using Mmul = aie::mmul<4, 4, 8, int16, int16>;
constexpr unsigned pairs = 4, depth = 16, columns = 4, scale_bits = 20;
constexpr unsigned a_tile = Mmul::size_A, b_tile = Mmul::size_B, c_tile = Mmul::size_C;

static aie::vector<int16, c_tile> added(const aie::vector<int16, c_tile>& c, const Mmul& sum) {
  return aie::add(Mmul::accum_type(c, scale_bits), sum.to_accum()).to_vector<int16>(scale_bits);
}

extern "C" void before(const int16* restrict a, const int16* restrict b, int16* restrict c) {
  for (unsigned pair = 0; pair < pairs; ++pair, a += 2 * depth * a_tile) {
    for (unsigned tile = 0; tile < 2 * columns; ++tile, c += c_tile) {
      const int16 *left = a + tile % 2 * a_tile, *right = b + tile / 2 * depth * b_tile;
      Mmul sum;
      for (unsigned k = 0; k < depth; ++k, left += 2 * a_tile, right += b_tile) {
        sum.mac(aie::load_v<a_tile>(left), aie::load_v<b_tile>(right));
      }
      aie::store_v(c, added(aie::load_v<c_tile>(c), sum));
    }
  }
}

extern "C" void after(const int16* restrict a, const int16* restrict b, int16* restrict c) {
  for (unsigned pair = 0; pair < pairs; ++pair, a += 2 * depth * a_tile) {
    for (unsigned column = 0; column < columns; ++column, c += 2 * c_tile) {
      const int16 *left = a, *right = b + column * depth * b_tile;
      Mmul upper, lower;
      for (unsigned k = 0; k < depth; ++k, left += 2 * a_tile, right += b_tile) {
        const auto both = aie::load_v<2 * a_tile>(left);
        const auto factor = aie::load_v<b_tile>(right);
        upper.mac(both.extract<a_tile>(0), factor);
        lower.mac(both.extract<a_tile>(1), factor);
      }
      const auto old = aie::load_v<2 * c_tile>(c);
      aie::store_v(c, aie::concat(added(old.extract<c_tile>(0), upper),
                                  added(old.extract<c_tile>(1), lower)));
    }
  }
}
