// A 32 x 64 x 32 product of bfloat16 matrices, summed in float. The blocks are 4 x 8 in A, 8 x 4
// in B and 4 x 4 in C. AIE2 has an instruction for that; AIE2P takes eight elementwise macs.
#include "blocked_matmul.h"

extern "C" void matmul_bf16(const bfloat16* a, const bfloat16* b, float* c) {
  event0();
  blocked_matmul<aie::mmul<4, 8, 4, bfloat16, bfloat16>, 32, 64, 32>(a, b, c);
  event1();
}
