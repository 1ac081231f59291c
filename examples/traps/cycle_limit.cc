#include "show.h"

extern "C" void trap(int count) {
  int steps = 0;
  for (int i = 0; i != count; i += 16) steps += opaque(1);
  printf("%d steps\n", steps);
}

extern "C" void repair(int count) {
  int steps = 0;
  for (int i = 0; i < count; i += 16) steps += opaque(1);
  printf("%d steps\n", steps);
}
