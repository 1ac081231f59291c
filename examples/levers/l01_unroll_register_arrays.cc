// An array of accumulators that a loop counter indexes has to live on the stack. Unrolling those
// short loops in full makes every index a constant, so each accumulator gets a register.
//
// Arguments: in:random:4096 in:random:1024 out:y.npy:256 16
#include <aie_api/aie.hpp>

// A 1 x 1 convolution of 32 pixels, in blocks of 8 pixels by 8 channels.
using Mmul = aie::mmul<8, 8, 8, int8, int8>;
constexpr unsigned blocks = 4, scale_bits = 12;

extern "C" void before(const int8* restrict x, const int8* restrict weights, int8* restrict y,
                       unsigned depth) {
  Mmul sums[blocks];
  for (unsigned k = 0; k < depth; ++k, weights += 64) {
    const auto w = aie::load_v<64>(weights);
    for (unsigned i = 0; i < blocks; ++i, x += 64) sums[i].mac(aie::load_v<64>(x), w);
  }
  for (unsigned i = 0; i < blocks; ++i)
    aie::store_v(y + 64 * i, sums[i].to_vector<int8>(scale_bits));
}

extern "C" void after(const int8* restrict x, const int8* restrict weights, int8* restrict y,
                      unsigned depth) {
  Mmul sums[blocks];
  for (unsigned k = 0; k < depth; ++k, weights += 64) {
    const auto w = aie::load_v<64>(weights);
#pragma clang loop unroll(full)
    for (unsigned i = 0; i < blocks; ++i, x += 64) sums[i].mac(aie::load_v<64>(x), w);
  }
#pragma clang loop unroll(full)
  for (unsigned i = 0; i < blocks; ++i)
    aie::store_v(y + 64 * i, sums[i].to_vector<int8>(scale_bits));
}
