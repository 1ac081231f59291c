// The kernel of uncleared_object.mlir, which adds each input to its output.
#include <stdint.h>

extern "C" void accumulate(const int32_t* x, int32_t* sum) {
#ifdef REPAIR
  *sum = 0;
#endif
  for (int i = 0; i < 16; ++i) *sum += x[i];
}
