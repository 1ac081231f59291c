// A 64 x 64 x 64 product of int8 matrices in 8 x 8 blocks, exact in int32.
#include "blocked_matmul.h"

extern "C" void matmul_int8(const int8* a, const int8* b, int32* c) {
  event0();
  // AIE2's widest shape is half of AIE2P's, so its blocks of A and C are 4 x 8.
  constexpr unsigned block_rows = __AIE_ARCH__ == 20 ? 4 : 8;
  blocked_matmul<aie::mmul<block_rows, 8, 8, int8, int8>, 64, 64, 64>(a, b, c);
  event1();
}
