// The C library's qsort: calls through a pointer, and branches that no host predicts.
#include <stdlib.h>

#include "programs.h"

enum { count = 400000 };
static uint32_t values[count];

static int order(const void* a, const void* b) {
  const uint32_t x = *(const uint32_t*)a, y = *(const uint32_t*)b;
  return (x > y) - (x < y);
}

bool sort(void) {
  uint32_t state = 1, sum = 0;
  for (int i = 0; i < count; ++i) sum += values[i] = next_random(&state);
  qsort(values, count, sizeof *values, order);
  for (int i = 0; i < count; ++i) {
    if (i > 0 && values[i - 1] > values[i]) return false;
    sum -= values[i];
  }
  return sum == 0;
}
