// The hart has sqrt for the two narrower types. picolibc's sqrtl can miss the last bit when it
// rounds upwards.
#include "real.h"

#if REAL_BITS == 128

WEAK Real sqrtl(Real x) {
  if (x == 0 || !is_finite(x) || x < 0) return x < 0 ? (x - x) / (x - x) : x + x;
  int exponent;
  Bits rest = significand_of(x, &exponent), root = 0;
  rest <<= exponent & 1;
  // Long division, which brings down a zero at each step.
  for (Bits bit = (Bits)1 << fraction_bits; bit != 0; bit >>= 1, rest <<= 1) {
    if (rest < 2 * root + bit) continue;
    rest -= 2 * root + bit;
    root += bit;
  }
  // A root is never a tie. An addition does the rounding, so that it follows the mode.
  const Real whole = (Number){.bits = (Number){power_of_two(fraction_bits - 1)}.bits + root}.value;
  const Real more = rest == 0 ? 0 : rest > 2 * root ? 0.75 : 0.25;
  return (whole + more) * power_of_two((exponent >> 1) - fraction_bits / 2);
}

#endif
