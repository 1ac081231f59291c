#include "show.h"

// The inputs are bfloat16, so widening them first buys nothing.
extern "C" void trap(const bfloat16* restrict x, float* restrict y) {
  for (int i = 0; i < 1024; i += 32, x += 32, y += 32) {
    const auto wide = aie::accum<accfloat, 32>(aie::load_v<32>(x)).to_vector<float>();
    aie::store_v(y, aie::mul(wide, wide).to_vector<float>());
  }
}

extern "C" void repair(const bfloat16* restrict x, float* restrict y) {
  for (int i = 0; i < 1024; i += 32, x += 32, y += 32) {
    aie::store_v(y, aie::mul(aie::load_v<32>(x), aie::load_v<32>(x)).to_vector<float>());
  }
}
