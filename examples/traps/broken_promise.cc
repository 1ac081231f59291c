#include "show.h"

int32 sums[4];

extern "C" void trap(int rows) {
#pragma clang loop min_iteration_count(1)
  for (int row = 0; row < rows; ++row) sums[row % 4] += opaque(5);
  show(sums);
}

extern "C" void repair(int rows) {
  if (rows > 0) {
#pragma clang loop min_iteration_count(1)
    for (int row = 0; row < rows; ++row) sums[row % 4] += opaque(5);
  }
  show(sums);
}
