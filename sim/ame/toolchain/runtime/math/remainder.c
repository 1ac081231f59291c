// picolibc's versions are wrong for a subnormal divisor.
#include "real.h"

// Every step is exact. The quotient keeps the three bits that C asks for.
static Real divide(Real x, Real y, int* quotient) {
  *quotient = 0;
  if (!is_finite(x) || is_nan(y) || y == 0) return F(fmod)(x, y);
  if (is_infinite(y)) return x;
  const Real divisor = magnitude(y);
  Real rest = magnitude(x);
  if (divisor <= LIMIT(MAX) / 8) rest = F(fmod)(rest, 8 * divisor);
  int count = 0;
  for (int times = 4; times > 0; times /= 2) {
    if (divisor > LIMIT(MAX) / times || rest < times * divisor) continue;
    rest -= times * divisor;
    count += times;
  }
  rest = magnitude(rest);  // A difference of zero is negative when rounding down.
  if (rest > divisor - rest || (rest == divisor - rest && count % 2 == 1)) {
    rest -= divisor;
    ++count;
  }
  *quotient = (x < 0) == (y < 0) ? count : -count;
  return __builtin_signbit(x) ? -rest : rest;
}

WEAK Real F(remquo)(Real x, Real y, int* quotient) { return divide(x, y, quotient); }
WEAK Real F(remainder)(Real x, Real y) { return divide(x, y, &(int){0}); }
WEAK Real F(drem)(Real x, Real y) { return divide(x, y, &(int){0}); }
