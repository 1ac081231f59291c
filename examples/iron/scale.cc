#include <aie_api/aie.hpp>

// scale.py gives both.
#ifndef TILE
#define TILE 256
#define FACTOR 3
#endif

extern "C" void scale(const int16* __restrict x, int16* __restrict y) {
  for (int i = 0; i < TILE; i += 32) {
    const auto product = aie::mul(aie::load_v<32>(x + i), int16{FACTOR});
    aie::store_v(y + i, product.to_vector<int16>(0));
  }
}
