// When one layer leaves each pixel's channels together, the next must gather its mmul operand byte
// by byte. When the first stores its tiles as they leave the mmul, the second needs one load.
//
// Arguments: in:random:64 in:random:256 in:random:256 param:zeros:256 out:y.npy:64
#include <aie_api/aie.hpp>

// Two 1 x 1 convolutions of 8 pixels, from 8 channels to 32 and back. Each is a kernel of its own.
using Mmul = aie::mmul<8, 8, 8, int8, int8>;
constexpr unsigned groups = 4, side = 8, tile = 64, channels = groups * side, scale_bits = 10;
enum class Order { by_pixel, by_tile };

template <Order order>
[[gnu::noinline]] static void expand(const int8* restrict x, const int8* restrict weights,
                                     int8* restrict y) {
  for (unsigned group = 0; group < groups; ++group, weights += tile) {
    const auto sum = Mmul().mul(aie::load_v<tile>(x), aie::load_v<tile>(weights));
    const auto pixels = sum.to_vector<int8>(scale_bits);
    if constexpr (order == Order::by_tile) {
      aie::store_v(y + group * tile, pixels);
    } else {
      auto* to = reinterpret_cast<int32*>(y + group * side);
#pragma clang loop unroll(full)
      for (unsigned word = 0; word < tile / 4; ++word) {
        to[word / 2 * channels / 4 + word % 2] = pixels.cast_to<int32>().get(word);
      }
    }
  }
}

template <Order order>
[[gnu::noinline]] static void project(const int8* restrict x, const int8* restrict weights,
                                      int8* restrict y) {
  Mmul sum;
  for (unsigned group = 0; group < groups; ++group, weights += tile) {
    if constexpr (order == Order::by_tile) {
      sum.mac(aie::load_v<tile>(x + group * tile), aie::load_v<tile>(weights));
    } else {
      alignas(aie::vector_decl_align) int8 operand[tile];
      for (unsigned at = 0; at < tile; ++at) {
        operand[at] = x[at / side * channels + group * side + at % side];
      }
      sum.mac(aie::load_v<tile>(operand), aie::load_v<tile>(weights));
    }
  }
  aie::store_v(y, sum.to_vector<int8>(scale_bits));
}

extern "C" void before(const int8* x, const int8* first, const int8* second, int8* between,
                       int8* y) {
  expand<Order::by_pixel>(x, first, between);
  project<Order::by_pixel>(between, second, y);
}

extern "C" void after(const int8* x, const int8* first, const int8* second, int8* between,
                      int8* y) {
  expand<Order::by_tile>(x, first, between);
  project<Order::by_tile>(between, second, y);
}
