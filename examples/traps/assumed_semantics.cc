#include "show.h"

static void tanh_of(float x) {
  // tilesim: allow approximate-function
  show(aie::tanh<bfloat16>(aie::broadcast<float, 16>(opaque(x))).get(0));
}

extern "C" void trap() { tanh_of(1.25f); }

// Devices are reported to give exactly 1 from 3 on.
extern "C" void repair() { tanh_of(3); }
