#include "show.h"

// Eight words of header, and then the weights, which therefore start at 32 mod 64.
alignas(64) int32 packed[32] = {-1, -1, -1, -1, -1, -1, -1, -1, 1, 2, 3, 4};
alignas(64) int32 copy[16];

extern "C" void trap() {
  aie::store_v(copy, aie::load_v<16>(opaque(packed + 8)));
  show(copy);
}

extern "C" void repair() {
  aie::store_v(copy, aie::load_unaligned_v<16>(opaque(packed + 8)));
  show(copy);
}
