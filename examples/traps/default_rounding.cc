#include "show.h"

// 256 + 1.75 lies between the bfloat16 values 256 and 258.
static void add() {
  const auto a = aie::broadcast<bfloat16, 32>(opaque(256.0f));
  const auto b = aie::broadcast<bfloat16, 32>(opaque(1.75f));
  show(aie::add(a, b).get(0));
}

extern "C" void trap() { add(); }

extern "C" void repair() {
  const auto before = aie::swap_rounding(aie::rounding_mode::conv_even);
  add();
  aie::set_rounding(before);
}
