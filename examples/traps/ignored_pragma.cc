#include "show.h"

static void step(const bfloat16* x, bfloat16* y) {
  aie::store_v(y, aie::mul(aie::load_v<32>(x), bfloat16(3)).to_vector<bfloat16>());
}

extern "C" void trap(const bfloat16* restrict x, bfloat16* restrict y, int steps) {
  for (int i = 0; i < steps; ++i, x += 32, y += 32) chess_loop_range(16, ) step(x, y);
}

extern "C" void repair(const bfloat16* restrict x, bfloat16* restrict y, int steps) {
#pragma clang loop min_iteration_count(16)
  for (int i = 0; i < steps; ++i, x += 32, y += 32) step(x, y);
}
