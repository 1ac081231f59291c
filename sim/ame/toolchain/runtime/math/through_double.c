// picolibc's versions for float lose several bits, and its lgammaf overflows for a tiny negative
// argument. Those for double are sound.
#include "real.h"

#if REAL_BITS == 32
WEAK float erfcf(float x) { return erfc(x); }
WEAK float powf(float x, float y) { return pow(x, y); }
WEAK float lgammaf(float x) { return lgamma(x); }
WEAK float lgammaf_r(float x, int* sign) { return lgamma_r(x, sign); }
// These share an object file with one of the above, and would bring picolibc's back.
WEAK float erff(float x) { return erf(x); }
WEAK float gammaf(float x) { return gamma(x); }
WEAK float _powf(float x, float y) { return pow(x, y); }  // NOLINT(bugprone-reserved-identifier)
#endif
