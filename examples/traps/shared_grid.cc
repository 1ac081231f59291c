#include "show.h"

// Element 0 of a matrix multiply, which on AIE2 is one mac: sum + a0 b0 + a1 b1.
static float mac(float sum, bfloat16 a0, bfloat16 b0, bfloat16 a1, bfloat16 b1) {
  auto a = aie::zeros<bfloat16, 32>(), b = a;
  a[0] = a0;
  a[1] = a1;
  b[0] = b0;
  b[4] = b1;
  aie::mmul<4, 8, 4, bfloat16, bfloat16> product(aie::broadcast<float, 16>(opaque(sum)));
  product.mac(a, b);
  return product.to_vector<float>().get(0);
}

// The products cancel to 0.25, but the larger of them has set the grid.
extern "C" void trap() { show(mac(0x1.000002p0f, 1.5f, 1.5f, -1, 2)); }

extern "C" void repair() { show(opaque(0x1.000002p0f) + mac(0, 1.5f, 1.5f, -1, 2)); }
