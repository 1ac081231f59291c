// C = alpha * 0 + beta * C, which is all that is left of an extended call when k is 0. Such a call
// needs no ownership and the library needs no FPU, so floats are multiplied in integers.
#include "unit.h"

typedef __UINT32_TYPE__ __attribute__((may_alias)) word;
typedef __UINT64_TYPE__ wide;

static const word sign = 0x80000000, infinity = 0x7f800000, quiet_nan = 0x7fc00000;
enum { invalid = 16, overflow = 4, underflow = 2, inexact = 1 };

static int is_nan(word x) { return (x & ~sign) > infinity; }
static int is_signalling(word x) { return is_nan(x) && (x & quiet_nan) != quiet_nan; }

/// The 24 bits of a finite magnitude that is not zero. Adds its biased exponent to `*exponent`.
static word significand(word x, int* exponent) {
  for (; x < 1U << 23; x <<= 1) --*exponent;
  *exponent += (int)(x >> 23);
  return (x & 0x7fffff) | 1U << 23;
}

/// The top 24 bits of 32, to nearest even.
static word rounded(word x) { return (x >> 8) + ((x & 0xff) + (x >> 8 & 1) > 0x80); }

static word multiply_magnitudes(word x, word y, unsigned* flags) {
  int exponent = -126;
  const word high = significand(x, &exponent) << 8;
  const wide exact = (wide)high * (significand(y, &exponent) << 8);
  word bits = (word)(exact >> 32) | ((word)exact != 0);  // The last bit stands for all below it.
  if (bits < sign) bits <<= 1, --exponent;

  const int is_tiny = exponent + (int)(rounded(bits) >> 24) < 1;
  for (; exponent < 1; ++exponent) bits = bits >> 1 | (bits & 1);
  if (bits & 0xff) *flags |= inexact | (is_tiny ? underflow : 0);
  const word result = exponent < 255 ? ((word)(exponent - 1) << 23) + rounded(bits) : infinity;
  if (result == infinity) *flags |= overflow | inexact;
  return result;
}

static word multiply(word x, word y, unsigned* flags) {
  const word a = x & ~sign, b = y & ~sign, least = a < b ? a : b, most = a < b ? b : a;
  if (is_signalling(x) || is_signalling(y) || (least == 0 && most == infinity)) *flags |= invalid;
  if (is_nan(most) || (least == 0 && most == infinity)) return quiet_nan;
  if (least == 0 || most == infinity) return ((x ^ y) & sign) | (least == 0 ? 0 : infinity);
  return ((x ^ y) & sign) | multiply_magnitudes(a, b, flags);
}

static word scale_float(const struct call* call, word c, unsigned* flags) {
  const word alpha = call->extension->alpha, beta = call->extension->beta;
  if (alpha == float_one && beta == float_one) return c;
  const word scaled = call->accumulate ? multiply(beta, c, flags) : 0;
  if (alpha == float_one) return scaled;
  const word zero = multiply(alpha, 0, flags);
  if (is_nan(zero)) return zero;
  return scaled == sign ? zero : scaled;
}

void ame_ops_scale(const struct call* call) {
  unsigned flags = 0;
  for (ame_size row = 0; row < call->m; ++row) {
    word* c = (word*)call->c + row * call->ldc;
    for (ame_size i = 0; i < call->n; ++i) {
      c[i] =
          is_float(call->family) ? scale_float(call, c[i], &flags) : call->extension->beta * c[i];
    }
  }
  if (flags && (ZTT_CSR_READ(ameown) & 1)) RAISE_FLAGS(flags);
}
