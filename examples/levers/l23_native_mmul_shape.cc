// AIE2P multiplies int8 as 8 x 8 x 8 only, so mmul<4, 8, 8> runs that with half of A empty. Taking
// eight pixels at a time halves the multiplies.
//
// Arguments: in:random:8192 in:random:512 out:y.npy:1024
#include <aie_api/aie.hpp>

// A 1 x 1 convolution from 64 channels to 8. x holds eight channels of every pixel, then the next.
constexpr unsigned width = 128, depth = 8, group = 8, scale_bits = 12;

template <unsigned pixels>
static void convolve(const int8* restrict x, const int8* restrict weights, int8* restrict y) {
  constexpr unsigned lanes = pixels * group;
  for (unsigned i = 0; i < width; i += 2 * pixels, x += 2 * lanes, y += 2 * lanes) {
    aie::mmul<pixels, 8, 8, int8, int8> left, right;
#pragma clang loop unroll(full)
    for (unsigned k = 0; k < depth; ++k) {
      const auto w = aie::load_v<64>(weights + 64 * k);
      left.mac(aie::load_v<lanes>(x + k * width * group), w);
      right.mac(aie::load_v<lanes>(x + k * width * group + lanes), w);
    }
    aie::store_v(y, left.template to_vector<int8>(scale_bits));
    aie::store_v(y + lanes, right.template to_vector<int8>(scale_bits));
  }
}

extern "C" void before(const int8* x, const int8* weights, int8* y) { convolve<4>(x, weights, y); }
extern "C" void after(const int8* x, const int8* weights, int8* y) { convolve<8>(x, weights, y); }
