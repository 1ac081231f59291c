#include "show.h"

alignas(64) int32 sums[16] = {256, 512, 768, 1024};

extern "C" void trap() {
  const aie::accum<acc32, 16> wide(aie::load_v<16>(opaque(sums + 0)));
  aie::store_v(sums, wide.to_vector<int32>(8));
  show(sums);
}

extern "C" void repair() {
  const aie::accum<acc32, 16> wide(aie::load_v<16>(opaque(sums + 0)));
  aie::store_v(sums, aie::downshift(wide.to_vector<int32>(), 8));
  show(sums);
}
