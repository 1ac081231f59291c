// picolibc's complex functions are the textbook formulas. They cancel, overflow early, ignore the
// sign of a zero on a branch cut, and lack the special values of C's Annex G. These follow
// W. Kahan, "Branch cuts for complex elementary functions" (1987).
#include <complex.h>

#include "real.h"

typedef REAL _Complex Complex;

static const Real ln_2 = 0.693147180559945309417232121458176568L;
static const Real log10_e = 0.434294481903251827651128918916605082L;
static const Real half_pi = 1.570796326794896619231321691639751442L;
/// Beside a number this large, 1 counts for nothing.
static const Real large = 2 / LIMIT(EPSILON);

static Complex make(Real x, Real y) { return __builtin_complex(x, y); }
static Complex times_i(Complex z) { return make(-__imag__ z, __real__ z); }
static Complex over_i(Complex z) { return make(__imag__ z, -__real__ z); }

/// A NaN, from an infinity or a NaN. The first raises the invalid flag.
static Real undefined(Real x) { return x * 0; }

/// factor * share * e^x, where e^x alone may overflow.
static Real times_exp(Real factor, Real share, Real x) {
  if (!__builtin_isgreater(x, (bias - 1) * ln_2)) return factor * (share * F(exp)(x));
  const Real root = F(exp)(x / 4);
  return factor * root * root * (share * root) * root;
}

WEAK Complex F(cexp)(Complex z) {
  const Real x = __real__ z, y = __imag__ z;
  if (y == 0) return make(F(exp)(x), y);
  if (is_infinite(x) && !is_finite(y))
    return x < 0 ? make(0, with_sign_of(0, y)) : make(x, undefined(y));
  return make(times_exp(F(cos)(y), 1, x), times_exp(F(sin)(y), 1, x));
}

static Real times_cosh(Real factor, Real x) {
  return magnitude(x) > fraction_bits ? times_exp(factor, 0.5, magnitude(x)) : factor * F(cosh)(x);
}

static Real times_sinh(Real factor, Real x) {
  if (magnitude(x) > fraction_bits) return times_exp(x < 0 ? -factor : factor, 0.5, magnitude(x));
  return factor * F(sinh)(x);
}

WEAK Complex F(ccosh)(Complex z) {
  const Real x = __real__ z, y = __imag__ z;
  if (y == 0) return make(F(cosh)(x), with_sign_of(0, x) * y);
  if (x == 0 && !is_finite(y)) return make(undefined(y), 0);
  if (is_infinite(x) && !is_finite(y)) return make(magnitude(x), undefined(y));
  return make(times_cosh(F(cos)(y), x), times_sinh(F(sin)(y), x));
}

WEAK Complex F(csinh)(Complex z) {
  const Real x = __real__ z, y = __imag__ z;
  if (y == 0) return make(F(sinh)(x), y);
  if ((x == 0 || is_infinite(x)) && !is_finite(y)) return make(x, undefined(y));
  return make(times_sinh(F(cos)(y), x), times_cosh(F(sin)(y), x));
}

WEAK Complex F(ctanh)(Complex z) {
  const Real x = __real__ z, y = __imag__ z;
  if (y == 0) return make(F(tanh)(x), y);
  if (is_infinite(x) && !is_finite(y)) return make(with_sign_of(1, x), with_sign_of(0, y));
  if (!is_finite(y)) return make(x == 0 ? x : undefined(y), undefined(y));
  if (magnitude(x) > fraction_bits) {
    const Real small = F(exp)(-magnitude(x));
    return make(with_sign_of(1, x), 4 * F(sin)(y) * F(cos)(y) * small * small);
  }
  const Real sine = F(sinh)(x), cosine = F(cos)(y), divisor = sine * sine + cosine * cosine;
  return make(sine * (F(cosh)(x) / divisor), F(sin)(y) * (cosine / divisor));
}

WEAK Complex F(ccos)(Complex z) { return F(ccosh)(times_i(z)); }
WEAK Complex F(csin)(Complex z) { return over_i(F(csinh)(times_i(z))); }
WEAK Complex F(ctan)(Complex z) { return over_i(F(ctanh)(times_i(z))); }

/// The even power of two by which to scale x and y, so that their hypotenuse is a normal number.
static int safe_scale(Real x, Real y) {
  const Real larger = F(fmax)(magnitude(x), magnitude(y));
  return larger > LIMIT(MAX) / 4 ? -2 : larger < 4 * LIMIT(MIN) ? 2 * fraction_bits : 0;
}

WEAK Complex F(csqrt)(Complex z) {
  const Real x = __real__ z, y = __imag__ z;
  if (is_infinite(y)) return make(INFINITY, y);
  if (x == 0 && y == 0) return make(0, y);
  const int scale = safe_scale(x, y);
  const Real a = magnitude(x) * power_of_two(scale), b = y * power_of_two(scale);
  const Real larger = F(sqrt)((a + F(hypot)(a, b)) / 2) * power_of_two(-scale / 2);
  const Real smaller = magnitude(y) / (2 * larger);
  return x < 0 ? make(smaller, with_sign_of(larger, y)) : make(larger, with_sign_of(smaller, y));
}

static Real log_of_hypot(Real x, Real y) {
  const int scale = safe_scale(x, y);
  const Real length = F(hypot)(x * power_of_two(scale), y * power_of_two(scale));
  if (scale != 0 || !(length > 0.5 && length < 2)) return F(log)(length) - scale * ln_2;
  // x^2 + y^2 - 1 cancels, so the squares' rounding errors count.
  const Real a = F(fmax)(magnitude(x), magnitude(y)), b = F(fmin)(magnitude(x), magnitude(y));
  const Real aa = a * a, bb = b * b, half = 0.5;
  const Real excess = bb < 0.25 ? aa - 1 + bb : (aa - half) + (bb - half);
  return F(log1p)(excess + F(fma)(a, a, -aa) + F(fma)(b, b, -bb)) / 2;
}

WEAK Complex F(clog)(Complex z) {
  return make(log_of_hypot(__real__ z, __imag__ z), F(atan2)(__imag__ z, __real__ z));
}

WEAK Complex F(clog10)(Complex z) { return F(clog)(z) * log10_e; }

/// The real parts of asin and acos, and the size of the imaginary part that they share.
typedef struct {
  Real sine, cosine, imaginary;
} Arcs;

static Arcs arcs_of(Complex z) {
  const Real x = __real__ z, y = magnitude(__imag__ z);
  if (x == 0 && is_nan(y)) return (Arcs){x, half_pi, y};
  if (magnitude(x) > large || y > large) {
    return (Arcs){F(atan2)(x, y), F(atan2)(y, x), log_of_hypot(x, y) + ln_2};
  }
  const Complex below = F(csqrt)(make(1 - x, y)), above = F(csqrt)(make(1 + x, y));
  const Real a = __real__ below, b = __imag__ below, c = __real__ above, d = __imag__ above;
  return (Arcs){F(atan2)(x, a * c + b * d), 2 * F(atan2)(a, c), F(asinh)(a * d + b * c)};
}

WEAK Complex F(casin)(Complex z) {
  const Arcs arcs = arcs_of(z);
  return make(arcs.sine, with_sign_of(arcs.imaginary, __imag__ z));
}

WEAK Complex F(cacos)(Complex z) {
  const Arcs arcs = arcs_of(z);
  return make(arcs.cosine, -with_sign_of(arcs.imaginary, __imag__ z));
}

WEAK Complex F(cacosh)(Complex z) {
  const Arcs arcs = arcs_of(z);
  return make(arcs.imaginary, with_sign_of(arcs.cosine, __imag__ z));
}

WEAK Complex F(casinh)(Complex z) { return over_i(F(casin)(times_i(z))); }

WEAK Complex F(catanh)(Complex z) {
  const Real x = magnitude(__real__ z), y = __imag__ z;
  if (x == 0) return make(__real__ z, F(atan)(y));
  Real real, imaginary = is_nan(y) ? y : with_sign_of(half_pi, y);
  if (is_infinite(x) || is_infinite(y)) {
    real = 0;
  } else if (is_nan(x) || is_nan(y)) {
    real = imaginary = x + y;
  } else if (x > large || magnitude(y) > large) {
    const Real half_length = F(hypot)(x / 2, y / 2);
    real = x / half_length / 4 / half_length;
  } else {
    real = x == 1 && magnitude(y) < LIMIT(EPSILON)
               ? (ln_2 - F(log)(magnitude(y))) / 2
               : F(log1p)(4 * x / ((1 - x) * (1 - x) + y * y)) / 4;
    imaginary = F(atan2)(2 * y, (1 - x) * (1 + x) - y * y) / 2;
  }
  return make(with_sign_of(real, __real__ z), imaginary);
}

WEAK Complex F(catan)(Complex z) { return over_i(F(catanh)(times_i(z))); }
