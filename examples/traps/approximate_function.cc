#include "show.h"

static aie::vector<float, 16> lanes(float value) {
  return aie::broadcast<float, 16>(opaque(value));
}

// 2^0.5 is 1.414, and tanh(0.5) is 0.462.
extern "C" void trap() {
  show(aie::exp2<bfloat16>(lanes(0.5f)).get(0));
  show(aie::tanh<bfloat16>(lanes(0.5f)).get(0));
}

// c0 + c1 x + c2 x^2, for an x whose square is exact.
static float quadratic(float x, bfloat16 c0, bfloat16 c1, bfloat16 c2) {
  const aie::vector<bfloat16, 16> v = aie::accum<accfloat, 16>(lanes(x)).to_vector<bfloat16>();
  const aie::accum<accfloat, 16> start(aie::broadcast<bfloat16, 16>(c0));
  const auto square = aie::mul(v, v).to_vector<bfloat16>();
  return aie::mac(aie::mac(start, v, c1), square, c2).to_vector<float>().get(0);
}

extern "C" void repair() {
  show(quadratic(0.5f, 1, 0.65625f, 0.34375f));
  show(quadratic(0.5f, 0, 1.03125f, -0.21875f));
}
