#include "show.h"

extern "C" void trap(int32* out, int count) {
  for (int i = 0; i + 16 <= count; i += 16) aie::store_v(out + i, aie::broadcast<int32, 16>(7));
  show(out + 14);
}

extern "C" void repair(int32* out, int count) {
  int i = 0;
  for (; i + 16 <= count; i += 16) aie::store_v(out + i, aie::broadcast<int32, 16>(7));
  for (; i < count; ++i) out[i] = 7;
  show(out + 14);
}
