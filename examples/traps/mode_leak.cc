#include "show.h"

extern "C" void trap() { aie::set_saturation(aie::saturation_mode::saturate); }

extern "C" void repair() {
  const auto before = aie::swap_saturation(aie::saturation_mode::saturate);
  aie::set_saturation(before);
}

// Another kernel on the same core. It keeps the low byte of 300, and so counts on no saturation.
extern "C" void low_byte() {
  const aie::accum<acc32, 32> wide(aie::broadcast<int32, 32>(opaque(300)));
  printf("%d\n", wide.to_vector<uint8>().get(0));
}
