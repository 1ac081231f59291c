// The hart has fma for the two narrower types. picolibc's fmal is wrong near both ends of the
// range.
#include <stdint.h>

#include "real.h"

#if REAL_BITS == 128

enum { words = 12 };

/// In two's complement, with the lowest word first.
typedef struct {
  uint32_t word[words];
} Sum;

/// Adds or subtracts value * 2^shift.
static void add(Sum* sum, uint64_t value, int shift, int sign) {
  Bits rest = (Bits)value << shift % 32;
  int64_t carry = 0;
  for (int index = shift / 32; index < words; ++index, rest >>= 32, carry >>= 32) {
    carry += sum->word[index] + sign * (int64_t)(uint32_t)rest;
    sum->word[index] = carry;
  }
}

static Sum exact_sum(Bits x, Bits y, int product_shift, Bits z, int z_shift, int product_sign,
                     int z_sign) {
  Sum sum = {0};
  for (int i = 0; i < REAL_BITS; i += 32) {
    add(&sum, (uint32_t)(z >> i), z_shift + i, z_sign);
    for (int j = 0; j < REAL_BITS; j += 32) {
      add(&sum, (uint64_t)(uint32_t)(x >> i) * (uint32_t)(y >> j), product_shift + i + j,
          product_sign);
    }
  }
  return sum;
}

static int bit_of(const Sum* sum, int place) {
  return place >= 0 && place < 32 * words && (sum->word[place / 32] >> place % 32 & 1);
}

/// sign * sum * 2^exponent. An addition does the rounding, so that it follows the mode.
static Real rounded(const Sum* sum, int exponent, int sign) {
  int top = 32 * words - 1;
  while (top >= 0 && !bit_of(sum, top)) top -= sum->word[top / 32] == 0 ? 32 : 1;
  const Real unit = power_of_two(fraction_bits);  // From here up, the last place is 1.
  if (top < 0) return (volatile Real){unit} - unit;
  const int subnormal_top = 1 - bias - exponent, is_subnormal = top < subnormal_top;
  const int last = (is_subnormal ? subnormal_top : top) - fraction_bits;
  Bits fraction = 0;
  for (int place = last + fraction_bits - 1; place >= last; --place)
    fraction = fraction << 1 | bit_of(sum, place);
  int is_more = 0;
  for (int place = 0; place < last - 1 && place <= top && !is_more; ++place)
    is_more = bit_of(sum, place);
  const Real whole = (Number){.bits = (Number){unit}.bits | fraction}.value;
  const Real result =
      magnitude(sign * whole + sign * (0.5 * bit_of(sum, last - 1) + 0.25 * is_more));
  return scalbnl(with_sign_of(is_subnormal ? result - unit : result, sign), last + exponent);
}

WEAK Real fmal(Real x, Real y, Real z) {
  if (is_finite(x) && is_finite(y) && !is_finite(z)) return z + z;
  if (!is_finite(x) || !is_finite(y) || x == 0 || y == 0) return x * y + z;
  if (z == 0) return x * y;
  int x_exponent, y_exponent, z_exponent;
  const Bits a = significand_of(x, &x_exponent), b = significand_of(y, &y_exponent);
  const Bits c = significand_of(z, &z_exponent);
  // A term that lies wholly below the other counts only by its sign, so it may move up.
  const int product_exponent = x_exponent + y_exponent, gap = z_exponent - product_exponent;
  const int z_shift = gap < 0 ? 0 : gap < 230 ? gap : 230;
  const int product_shift = gap > 0 ? 0 : -gap < 120 ? -gap : 120;
  const int exponent = gap > 0 ? z_exponent - z_shift : product_exponent - product_shift;
  const int product_sign = (x < 0) == (y < 0) ? 1 : -1, z_sign = z < 0 ? -1 : 1;
  Sum sum = exact_sum(a, b, product_shift, c, z_shift, product_sign, z_sign);
  if (!bit_of(&sum, 32 * words - 1)) return rounded(&sum, exponent, 1);
  sum = exact_sum(a, b, product_shift, c, z_shift, -product_sign, -z_sign);
  return rounded(&sum, exponent, -1);
}

#endif
