#include "show.h"

constexpr int bins = 320;

// Clears a histogram, and then looks at an input that it never wrote.
static void count(volatile int32* histogram, const int32* input) {
  for (int i = 0; i < bins; ++i) histogram[i] = -1;
  show(input);
}

extern "C" void trap(const int32* input) {
  volatile int32 histogram[bins];
  count(histogram, input);
}

extern "C" void repair(const int32* input) {
  static volatile int32 histogram[bins];
  count(histogram, input);
}
