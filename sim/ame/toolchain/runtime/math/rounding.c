// picolibc's versions work on 32-bit halves. They lose the carry between them, and shift by more
// than a word. Its llrint ignores the rounding mode on RV32.
#include "real.h"

static Real whole_part(Real x) {
  Number number = {magnitude(x)};
  const int exponent = (int)(number.bits >> fraction_bits) - bias;
  if (exponent >= fraction_bits) return is_nan(x) ? x + x : x;
  const int dropped = fraction_bits - exponent;
  number.bits = exponent < 0 ? 0 : number.bits >> dropped << dropped;
  return with_sign_of(number.value, x);
}

WEAK Real F(trunc)(Real x) { return whole_part(x); }

WEAK Real F(floor)(Real x) {
  const Real whole = whole_part(x);
  return __builtin_isgreater(whole, x) ? whole - 1 : whole;
}

WEAK Real F(ceil)(Real x) {
  const Real whole = whole_part(x);
  return __builtin_isless(whole, x) ? whole + 1 : whole;
}

WEAK long long F(llround)(Real x) { return (long long)F(round)(x); }
WEAK long long F(llrint)(Real x) { return (long long)F(rint)(x); }
