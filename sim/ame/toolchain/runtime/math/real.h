// These files supply the parts of libm that picolibc 1.8 gets wrong. Each is compiled three times,
// with REAL_BITS as 32, 64 and 128, and F(name) is that type's function.
#pragma once

#include <float.h>
#include <math.h>

#ifndef REAL_BITS
#define REAL_BITS 64
#endif

#if REAL_BITS == 32
#define REAL float
#define F(name) name##f
#define LIMIT(name) FLT_##name
#elif REAL_BITS == 64
#define REAL double
#define F(name) name
#define LIMIT(name) DBL_##name
#else
#define REAL long double
#define F(name) name##l
#define LIMIT(name) LDBL_##name
#endif

/// A program may define any of these functions itself.
#define WEAK __attribute__((weak))

typedef REAL Real;
typedef unsigned _BitInt(REAL_BITS) Bits;
typedef union {
  Real value;
  Bits bits;
} Number;

enum { fraction_bits = LIMIT(MANT_DIG) - 1, bias = LIMIT(MAX_EXP) - 1 };

static inline Real magnitude(Real x) { return F(__builtin_fabs)(x); }
static inline Real with_sign_of(Real x, Real sign) { return F(__builtin_copysign)(x, sign); }
static inline int is_nan(Real x) { return __builtin_isnan(x); }
static inline int is_infinite(Real x) { return __builtin_isinf(x); }
static inline int is_finite(Real x) { return __builtin_isfinite(x); }

/// The exponent must be that of a normal number.
static inline Real power_of_two(int exponent) {
  return (Number){.bits = (Bits)(exponent + bias) << fraction_bits}.value;
}

/// A finite x other than zero has the size of the result times 2^exponent.
static inline Bits significand_of(Real x, int* exponent) {
  const Bits one = (Bits)1 << fraction_bits;
  const Number number = {F(frexp)(x, exponent)};
  *exponent -= fraction_bits + 1;
  return (number.bits & (one - 1)) | one;
}
