// picolibc's versions overflow and underflow to the wrong side in the directed rounding modes.
#include "real.h"

// Only the last multiplication can round.
static Real scale(Real x, long by) {
  if (x == 0 || !is_finite(x)) return x + x;
  int exponent;
  const Real fraction = 2 * F(frexp)(x, &exponent);
  const long far = 4L * bias, lowest = 1 - bias;
  const long total = exponent - 1 + (by > far ? far : by < -far ? -far : by);
  if (total > bias) return fraction * power_of_two(bias) * 2;
  if (total >= lowest) return fraction * power_of_two(total);
  return fraction * power_of_two(lowest) *
         power_of_two(total < 2 * lowest ? lowest : total - lowest);
}

WEAK Real F(scalbln)(Real x, long by) { return scale(x, by); }
WEAK Real F(scalbn)(Real x, int by) { return scale(x, by); }
WEAK Real F(ldexp)(Real x, int by) { return scale(x, by); }
