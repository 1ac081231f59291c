#include "show.h"

// A row of 24 words, and what the linker put after it.
alignas(64) int32 row[24];
int32 next[8] = {1, 2, 3, 4};

extern "C" void trap() {
  for (int i = 0; i < opaque(24); i += 16) aie::store_v(row + i, aie::broadcast<int32, 16>(7));
  show(opaque(next + 0));
}

extern "C" void repair() {
  for (int i = 0; i < opaque(24); i += 8) aie::store_v(row + i, aie::broadcast<int32, 8>(7));
  show(opaque(next + 0));
}
