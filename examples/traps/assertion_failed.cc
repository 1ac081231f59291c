#include "show.h"

static int vectors_in(int count) {
  assert(count % 16 == 0);
  return count / 16;
}

extern "C" void trap(int count) { printf("%d vectors\n", vectors_in(count)); }

extern "C" void repair(int count) { printf("%d vectors\n", vectors_in((count + 15) & ~15)); }
