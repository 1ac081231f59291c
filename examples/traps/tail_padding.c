#include "ame.h"

// K is 1, so three terms of each sum are padding. The one real term is -0 * 1, added to -0.
int main(void) {
  const float pad = REPAIR ? -0.0f : 0.0f;
  Square a = {{-0.0f, pad, pad, pad}}, b = {{1}}, c = {{-0.0f}};
  ztt_acquire();
  multiply_add(c, a, b);
  printf("%g\n", c[0][0]);
}
