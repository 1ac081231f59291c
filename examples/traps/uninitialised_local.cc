#include "show.h"

int32 total;

extern "C" void trap(int count) {
  int32 sum;
  for (int i = 0; i < count; ++i) sum += opaque(5);
  total = sum;
}

extern "C" void repair(int count) {
  int32 sum = 0;
  for (int i = 0; i < count; ++i) sum += opaque(5);
  total = sum;
}
