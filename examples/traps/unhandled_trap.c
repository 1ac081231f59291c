#include "ame.h"

// A helper that takes the unit and gives it back, though its caller had it already.
static void square(Square c, Square a) {
  const int was_owned = REPAIR && ZTT_CSR_READ(ameown) != 0;
  if (!was_owned) ztt_acquire();
  multiply_add(c, a, a);
  if (!was_owned) ztt_release();
}

int main(void) {
  Square a = {{3}}, c = {{0}};
  ztt_acquire();
  square(c, a);
  multiply_add(c, a, a);
  printf("%g\n", c[0][0]);
}
