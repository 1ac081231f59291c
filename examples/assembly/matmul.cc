// The twin of matmul_aie2.s and matmul_aie2p.s: c = a b, where a is 16 by 8 * steps.
// a is [steps][16][8], b is [steps][2][8][8], and c is [2][16][8]: its left half, then its right.
#include <aie_api/aie.hpp>

extern "C" void matmul(const int8* restrict a, const int8* restrict b, int32* restrict c,
                       unsigned steps) {
  constexpr unsigned rows = __AIE_ARCH__ == 20 ? 4 : 8, blocks = 16 / rows;
  using Block = aie::mmul<rows, 8, 8, int8, int8>;
  Block sums[2 * blocks];
#pragma unroll
  for (Block& sum : sums) sum = Block(aie::zeros<acc32, Block::size_C>());

  for (unsigned step = 0; step < steps; ++step, a += 128, b += 128) {
#pragma unroll
    for (unsigned at = 0; at < 2 * blocks; ++at) {
      sums[at].mac(aie::load_v<Block::size_A>(a + at % blocks * Block::size_A),
                   aie::load_v<Block::size_B>(b + at / blocks * Block::size_B));
    }
  }
#pragma unroll
  for (unsigned at = 0; at < 2 * blocks; ++at)
    aie::store_v(c + at * Block::size_C, sums[at].to_vector<int32>());
}
