// Trips can overlap only as far as the compiler knows that there are enough of them. A pragma
// promises that, a guard keeps the promise true, and a plain loop takes the shorter counts.
//
// Arguments: in:random:1024 out:y.npy:1024 32
#include <aie_api/aie.hpp>

constexpr unsigned lanes = 32;

static void narrow(const float* x, bfloat16* y) {
  aie::store_v(y, aie::accum<accfloat, lanes>(aie::load_v<lanes>(x)).to_vector<bfloat16>());
}

extern "C" void before(const float* restrict x, bfloat16* restrict y, unsigned vectors) {
  for (unsigned i = 0; i < vectors; ++i, x += lanes, y += lanes) narrow(x, y);
}

extern "C" void after(const float* restrict x, bfloat16* restrict y, unsigned vectors) {
  if (vectors >= 8) {
#pragma clang loop min_iteration_count(8)
    for (unsigned i = 0; i < vectors; ++i, x += lanes, y += lanes) narrow(x, y);
    return;
  }
  for (unsigned i = 0; i < vectors; ++i, x += lanes, y += lanes) narrow(x, y);
}
