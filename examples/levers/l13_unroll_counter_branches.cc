// The tap loop branches on its own counter. A trip-count hint leaves those branches in; unrolling
// in full decides them at compile time, and the row loop becomes one block.
//
// Arguments: in:random:2048 in:random:192 out:y.npy:2048
#include <aie_api/aie.hpp>

// A 1 x 3 depthwise convolution of rows of 8 pixels by 8 channels, padded with zeros at the sides.
constexpr unsigned rows = 32, lanes = 64, pixel = 8, scale_bits = 10;
using Sum = aie::accum<acc32, lanes>;

static Sum add_tap(const Sum& sum, const int8* x, const int8* weights, unsigned tap) {
  auto pixels = aie::load_v<lanes>(x);
  const auto padding = aie::zeros<int8, lanes>();
  if (tap == 0) {
    pixels = aie::shuffle_up_fill(pixels, padding, pixel);
  } else if (tap == 2) {
    pixels = aie::shuffle_down_fill(pixels, padding, pixel);
  }
  return aie::mac(sum, pixels, aie::load_v<lanes>(weights + tap * lanes));
}

extern "C" void before(const int8* restrict x, const int8* restrict weights, int8* restrict y) {
  for (unsigned row = 0; row < rows; ++row, x += lanes, y += lanes) {
    Sum sum = aie::zeros<acc32, lanes>();
#pragma clang loop min_iteration_count(3) max_iteration_count(3)
    for (unsigned tap = 0; tap < 3; ++tap) sum = add_tap(sum, x, weights, tap);
    aie::store_v(y, sum.to_vector<int8>(scale_bits));
  }
}

extern "C" void after(const int8* restrict x, const int8* restrict weights, int8* restrict y) {
  for (unsigned row = 0; row < rows; ++row, x += lanes, y += lanes) {
    Sum sum = aie::zeros<acc32, lanes>();
#pragma clang loop unroll(full)
    for (unsigned tap = 0; tap < 3; ++tap) sum = add_tap(sum, x, weights, tap);
    aie::store_v(y, sum.to_vector<int8>(scale_bits));
  }
}
