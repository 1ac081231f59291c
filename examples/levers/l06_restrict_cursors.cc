// Without restrict, each trip's loads must wait for the store of the trip before, and indexing
// costs address arithmetic. Restrict pointers that walk let the trips overlap.
//
// Arguments: in:random:2048 in:random:2048 out:z.npy:2048
#include <aie_api/aie.hpp>

constexpr unsigned vectors = 32, lanes = 64;

extern "C" void before(const uint8* x, const uint8* y, uint8* z) {
  for (unsigned i = 0; i < vectors; ++i) {
    const auto a = aie::load_v<lanes>(&x[i * lanes]), b = aie::load_v<lanes>(&y[i * lanes]);
    aie::store_v(&z[i * lanes], aie::bit_and(a, b));
  }
}

extern "C" void after(const uint8* restrict x, const uint8* restrict y, uint8* restrict z) {
  for (unsigned i = 0; i < vectors; ++i, x += lanes, y += lanes, z += lanes) {
    aie::store_v(z, aie::bit_and(aie::load_v<lanes>(x), aie::load_v<lanes>(y)));
  }
}
