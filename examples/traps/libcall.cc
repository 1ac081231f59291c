#include "show.h"

extern "C" void trap(const bfloat16* restrict x, bfloat16* restrict y, float scale) {
  for (int i = 0; i < 256; ++i) y[i] = bfloat16(x[i] / scale);
}

extern "C" void repair(const bfloat16* restrict x, bfloat16* restrict y, float scale) {
  const bfloat16 inverse = 1 / scale;
  for (int i = 0; i < 256; i += 32, x += 32, y += 32) {
    aie::store_v(y, aie::mul(aie::load_v<32>(x), inverse).to_vector<bfloat16>());
  }
}
