#include "show.h"

static void narrow(float value) {
  const aie::accum<accfloat, 16> wide(aie::broadcast<float, 16>(opaque(value)));
  printf("0x%04x\n", wide.to_vector<bfloat16>().cast_to<uint16>().get(0));
}

// A bfloat16 holds 2^-130 exactly, as 0x0008.
extern "C" void trap() { narrow(0x1p-130f); }

// Whoever makes the data scales it by 2^64, and the last step takes that out.
extern "C" void repair() { narrow(0x1p-66f); }
