#include "show.h"

static aie::vector<bfloat16, 32> pair(float first, float second) {
  return aie::concat(aie::broadcast<bfloat16, 16>(opaque(first)),
                     aie::broadcast<bfloat16, 16>(opaque(second)));
}

// On AIE2, lane 0 of one mac is sum + a0 b0 + a1 b1.
static float mac(float sum, float a0, float b0, float a1, float b1) {
  const aie::accum<accfloat, 16> start(aie::broadcast<float, 16>(opaque(sum)));
  const aie::accum<accfloat, 16> result(mac_elem_16_2(pair(a0, a1), pair(b0, b1), start));
  return result.to_vector<float>().get(0);
}

// The products cancel to 0.25, but the larger of them has set the grid.
extern "C" void trap() { show(mac(0x1.000002p0f, 1.5f, 1.5f, -1, 2)); }

extern "C" void repair() { show(opaque(0x1.000002p0f) + mac(0, 1.5f, 1.5f, -1, 2)); }
