// The conversions that clang calls for __bf16 and _Float16, which GCC 12's libgcc lacks. They round
// to nearest even, and raise no flags.
#include <math.h>
#include <stdint.h>
#include <string.h>

// `fraction` is the number of stored fraction bits in a 16-bit format.
static uint16_t narrow(double value, int fraction) {
  const int bias = (1 << (14 - fraction)) - 1;
  const uint32_t infinity = 0x7fffU >> fraction << fraction;
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  const uint16_t sign = bits >> 63 << 15;
  bits &= INT64_MAX;
  if (bits > 0x7ff0000000000000U) return infinity | 1U << (fraction - 1);

  const int exponent = (int)(bits >> 52) - 1023 + bias;
  const int dropped = 52 - fraction + (exponent < 1 ? 1 - exponent : 0);
  if (dropped > 53) return sign;
  const uint64_t significand = (bits & ((1ULL << 52) - 1)) | 1ULL << 52;
  const uint64_t below_half = (1ULL << (dropped - 1)) - 1;
  const uint32_t rounded = (significand + below_half + (significand >> dropped & 1)) >> dropped;
  // The hidden bit, and any carry out of the fraction, add to the exponent.
  const uint32_t magnitude = rounded + (exponent < 1 ? 0 : (uint32_t)(exponent - 1) << fraction);
  return sign | (magnitude < infinity ? magnitude : infinity);
}

typedef union {
  uint16_t bits;
  __bf16 brain;
  _Float16 half;
} Narrow;

// NOLINTBEGIN(bugprone-reserved-identifier): the compiler chose these names.
__bf16 __truncdfbf2(double value) { return (Narrow){narrow(value, 7)}.brain; }
__bf16 __truncsfbf2(float value) { return __truncdfbf2(value); }
_Float16 __truncdfhf2(double value) { return (Narrow){narrow(value, 10)}.half; }
_Float16 __truncsfhf2(float value) { return __truncdfhf2(value); }

float __extendhfsf2(_Float16 value) {
  const uint16_t bits = (Narrow){.half = value}.bits;
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  if (exponent == 31 && fraction != 0) return NAN;
  const float magnitude = exponent == 31  ? INFINITY
                          : exponent == 0 ? ldexpf(fraction, -24)
                                          : ldexpf(1024 + fraction, exponent - 25);
  return bits >> 15 ? -magnitude : magnitude;
}
// NOLINTEND(bugprone-reserved-identifier)
