// A 3 x 3 convolution of an 8-bit image with no padding, so each side shrinks by two. The sum is
// shifted right, rounded to nearest even and clamped. `width` is the output's, a multiple of 32.
#include <aie_api/aie.hpp>

constexpr unsigned lanes = 32;

extern "C" void convolve3x3(const uint8* restrict image, const int8* restrict weights,
                            uint8* restrict result, unsigned width, unsigned height, int shift) {
  const auto rounding = aie::swap_rounding(aie::rounding_mode::conv_even);
  const auto saturation = aie::swap_saturation(aie::saturation_mode::saturate);
  const unsigned stride = width + 2;
  event0();
  for (unsigned y = 0; y < height; ++y) {
    for (unsigned x = 0; x < width; x += lanes) {
      auto sum = aie::zeros<acc32, lanes>();
#pragma clang loop unroll(full)
      for (unsigned tap = 0; tap < 9; ++tap) {
        // aie::load_v would drop the low bits of these addresses.
        const auto pixels =
            aie::load_unaligned_v<lanes>(image + (y + tap / 3) * stride + x + tap % 3);
        sum = aie::mac(sum, pixels, weights[tap]);
      }
      aie::store_v(result + y * width + x, sum.to_vector<uint8>(shift));
    }
  }
  event1();
  aie::set_saturation(saturation);
  aie::set_rounding(rounding);
}
