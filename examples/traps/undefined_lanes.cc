#include "show.h"

alignas(64) float squares[16];

static auto add_squares(aie::accum<accfloat, 16> sum) {
  const auto three = aie::broadcast<bfloat16, 16>(opaque(3.0f));
  return aie::mac(sum, three, three).to_vector<float>();
}

extern "C" void trap() {
  aie::store_v(squares, add_squares(aie::zeros<accfloat, 8>().grow<16>()));
  show(*opaque(squares + 15));
}

extern "C" void repair() {
  aie::store_v(squares, add_squares(aie::zeros<accfloat, 16>()));
  show(*opaque(squares + 15));
}
