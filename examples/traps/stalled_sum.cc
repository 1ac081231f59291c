#include "show.h"

// Each adds up a thousand ones.
extern "C" void trap() {
  auto sum = aie::zeros<bfloat16, 16>();
  for (int i = 0; i < 1000; ++i) sum = aie::add(sum, opaque(bfloat16(1)));
  show(float(sum.get(0)));
}

extern "C" void repair() {
  auto sum = aie::zeros<accfloat, 16>();
  for (int i = 0; i < 1000; ++i) sum = aie::add(sum, opaque(bfloat16(1)));
  show(sum.to_vector<float>().get(0));
}
