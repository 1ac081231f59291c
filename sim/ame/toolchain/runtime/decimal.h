// Exact decimal numbers, through which floats are printed and read.
#pragma once

#include <stdint.h>

/// Holds the bits of any float.
typedef unsigned _BitInt(128) Wide;

typedef struct {
  int exponent_bits, fraction_bits;
} Format;

/// The digits, lowest first, times 10^exponent. The highest is not 0.
typedef struct {
  uint8_t* digits;
  int count, exponent;
} Decimal;

static inline int bias_of(Format format) { return (1 << (format.exponent_bits - 1)) - 1; }

/// The digit that counts 10^place.
static inline int digit_at(const Decimal* number, int place) {
  const int index = place - number->exponent;
  return index >= 0 && index < number->count ? number->digits[index] : 0;
}

static inline int has_digits_below(const Decimal* number, int place) {
  for (int index = 0; index < number->count && index < place - number->exponent; ++index) {
    if (number->digits[index] != 0) return 1;
  }
  return 0;
}

/// Of its digits, as a whole number. The factor and the term are at most 2^28.
static inline void multiply_add(Decimal* number, uint32_t factor, uint32_t term) {
  int index = 0;
  for (; index < number->count || term != 0; ++index, term /= 10) {
    if (index < number->count) term += number->digits[index] * factor;
    number->digits[index] = term % 10;
  }
  number->count = index;
}

/// The most digits that `scale` adds.
static inline int growth(int by) { return (by < 0 ? -by * 7 : by * 4) / 10 + 1; }

/// Multiplies by 2^by. To halve is to multiply by 5, and move the point.
static inline void scale(Decimal* number, int by) {
  if (by < 0) number->exponent += by;
  const uint32_t base = by < 0 ? 5 : 2;
  for (int left = by < 0 ? -by : by; left > 0;) {
    uint32_t factor = 1;
    for (; left > 0 && factor * base <= 1 << 28; --left) factor *= base;
    multiply_add(number, factor, 0);
  }
}
