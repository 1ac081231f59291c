// picolibc's tgamma is exp(lgamma(x)), which loses as many bits as lgamma has before its point.
#include "real.h"

/// From here on, in both directions, no result is finite and other than zero.
enum { out_of_range = REAL_BITS == 32 ? 50 : REAL_BITS == 64 ? 200 : 1800 };

// From gamma(1 + part), with a part of at most a half, by gamma(x + 1) = x gamma(x).
WEAK Real F(tgamma)(Real x) {
  if (x == 0) return 1 / x;
  if (is_nan(x) || x > out_of_range) return x * LIMIT(MAX);
  const Real whole = F(round)(x);
  if (x < 0 && x == whole) return F(sqrt)(x);  // A pole: NaN, and the invalid flag.
  if (x < -out_of_range) {
    return (F(fmod)(F(floor)(x), 2) == 0 ? LIMIT(MIN) : -LIMIT(MIN)) * LIMIT(MIN);
  }

  // The product is (high + low) * 2^scale, where `low` gathers the rounding errors.
  const Real part = x - whole;
  const int steps = (int)whole, first = steps > 0 ? 1 : steps, last = steps > 0 ? steps - 1 : 0;
  Real high = 1, low = 0;
  int scale = 0;
  for (int step = first; step <= last; ++step) {
    const Real factor = part + step, product = high * factor;
    low = low * factor + F(fma)(high, factor, -product);
    high = product;
    if (magnitude(high) < power_of_two(32)) continue;
    high *= power_of_two(-32);
    low *= power_of_two(-32);
    scale += 32;
  }
  const Real start = F(exp)(F(lgamma)(1 + part));
  return steps > 0 ? F(scalbn)(start * (high + low), scale)
                   : F(scalbn)(start / (high + low), -scale);
}

#if REAL_BITS == 128
// picolibc's overflows on its way to the result for a tiny negative argument.
WEAK Real lgammal(Real x) {
  if (x == 0 || !__builtin_isless(magnitude(x), LIMIT(EPSILON) / 4)) return lgammal_r(x, &signgam);
  signgam = x < 0 ? -1 : 1;
  return -logl(magnitude(x));
}

WEAK Real gammal(Real x) { return lgammal(x); }
#endif
