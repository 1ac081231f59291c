#include "ame.h"

// M is 1, so three rows of A are padding. The one real product is 2 * infinity.
int main(void) {
  const float pad = REPAIR ? 2 : 0, infinity = __builtin_inff();
  Square a = {{2}, {pad}, {pad}, {pad}}, b = {{infinity}}, c = {{0}};
  ztt_acquire();
  multiply_add(c, a, b);
  printf("%g, flags %#lx\n", c[0][0], ZTT_CSR_READ(amefflags));
}
