#include "show.h"

// The high byte of a key picks an entry. Each run of eight entries stands twice.
alignas(64) int16 tens[512] = {0, 10, 20, 30, 40, 50, 60, 70, 0, 10, 20, 30, 40, 50, 60, 70};

static int look_up(uint16 key) {
  using Table = aie::lut<4, int16>;
  const Table table(256, tens, tens);
  aie::parallel_lookup<uint16, Table> lookup(table, 8);
  return lookup.fetch(aie::broadcast<uint16, 16>(opaque(key))).get(0);
}

extern "C" void trap() {
  const aie::scoped_mode even(aie::rounding_mode::conv_even);
  printf("%d\n", look_up(0x05F0));
}

extern "C" void repair() {
  const aie::scoped_mode down(aie::rounding_mode::floor);
  printf("%d\n", look_up(0x05F0));
}
