// One 64 x 64 tile of the product. Each matrix arrives as 8 x 8 blocks of 8 x 8 elements.
#include <aie_api/aie.hpp>

using Product = aie::mmul<8, 8, 8, int8, int8>;
constexpr int blocks = 8, block = 64;

extern "C" void clear_tile(int32_t* c) {
  for (int i = 0; i < blocks * blocks * block; i += 16)
    aie::store_v(c + i, aie::zeros<int32_t, 16>());
}

extern "C" void add_product(const int8* __restrict a, const int8* __restrict b,
                            int32_t* __restrict c) {
  for (unsigned at = 0; at < blocks * blocks; ++at, c += block) {
    const int8* row = a + at / blocks * blocks * block;
    const int8* column = b + at % blocks * block;
    Product sum(aie::load_v<block>(c));
#pragma clang loop unroll(full)
    for (int k = 0; k < blocks; ++k) {
      sum.mac(aie::load_v<block>(row + k * block), aie::load_v<block>(column + k * blocks * block));
    }
    aie::store_v(c, sum.to_vector<int32_t>());
  }
}
