#include "show.h"

static int doubled(int8 value) {
  const auto lanes = aie::broadcast<int8, 32>(opaque(value));
  return aie::saturating_add(lanes, lanes).get(0);
}

extern "C" void trap() { printf("%d\n", doubled(100)); }

extern "C" void repair() {
  const aie::scoped_mode on(aie::saturation_mode::saturate);
  printf("%d\n", doubled(100));
}
