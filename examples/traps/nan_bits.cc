#include "show.h"

// Infinity plus a NaN whose bits are 0xffc6.
static uint16 sum() {
  const auto lanes = [](uint16 bits) {
    return aie::broadcast<uint16, 16>(opaque(bits)).cast_to<bfloat16>();
  };
  return aie::add(lanes(0x7f80), lanes(0xffc6)).cast_to<uint16>().get(0);
}

extern "C" void trap() { printf("%#x, kept: %d\n", sum(), sum() == 0xffc6); }

extern "C" void repair() { printf("%#x, a NaN: %d\n", sum(), (sum() & 0x7fff) > 0x7f80); }
