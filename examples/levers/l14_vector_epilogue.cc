// Adding the bias, rounding to even and clamping one lane at a time costs far more than the
// multiply. A vector add and one narrowing under conv_even and saturate give the same bytes.
//
// Arguments: in:random:512 in:random:64 in:random:64 out:y.npy:512
#include <aie_api/aie.hpp>

using Mmul = aie::mmul<8, 8, 8, int8, int8>;
constexpr unsigned tiles = 8, tile = 64, scale_bits = 8;

static aie::vector<int32, tile> product(const int8* x, const int8* weights) {
  return Mmul().mul(aie::load_v<tile>(x), aie::load_v<tile>(weights)).to_vector<int32>();
}

extern "C" void before(const int8* restrict x, const int8* restrict weights,
                       const int16* restrict bias, int8* restrict y) {
  for (unsigned i = 0; i < tiles; ++i, x += tile) {
    alignas(aie::vector_decl_align) int32 sums[tile];
    aie::store_v(sums, product(x, weights));
    for (unsigned lane = 0; lane < tile; ++lane) {
      const int32 sum = sums[lane] + bias[lane];
      const int32 rounded =
          (sum + (1 << (scale_bits - 1)) - 1 + ((sum >> scale_bits) & 1)) >> scale_bits;
      *y++ = std::clamp(rounded, -128, 127);
    }
  }
}

extern "C" void after(const int8* restrict x, const int8* restrict weights,
                      const int16* restrict bias, int8* restrict y) {
  const auto rounding = aie::swap_rounding(aie::rounding_mode::conv_even);
  const auto saturation = aie::swap_saturation(aie::saturation_mode::saturate);
  const auto biases = aie::accum<acc32, tile>(aie::load_v<tile>(bias)).to_vector<int32>();
  for (unsigned i = 0; i < tiles; ++i, x += tile, y += tile) {
    const aie::accum<acc32, tile> sums(aie::add(product(x, weights), biases));
    aie::store_v(y, sums.to_vector<int8>(scale_bits));
  }
  aie::set_saturation(saturation);
  aie::set_rounding(rounding);
}
