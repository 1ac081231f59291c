#include "isa/ame/element.hpp"

#include <algorithm>

namespace tilesim::ame {
namespace {

Real larger(const Real& a, const Real& b) {
  if (a.is_nan() || b.is_nan()) return a.kind > b.kind ? a : b;
  const std::partial_ordering order = ieee::compare(a, b);
  return order > 0 || (order == 0 && b.negative) ? a : b;
}

/// A dot product of integers, unless they are so wide that 128 bits might not hold it.
std::optional<Real> narrow_dot(const Real& seed, std::span<const Real> a, std::span<const Real> b) {
  if (seed.top() > 96) return std::nullopt;
  Bits total = seed.negative ? -seed.significand : seed.significand;
  for (std::size_t k = 0; k < a.size(); ++k) {
    if ((a[k].significand | b[k].significand) >> 48 != 0) return std::nullopt;
    const Bits term = a[k].significand * b[k].significand;
    total += a[k].negative != b[k].negative ? -term : term;
  }
  return ieee::from_integer(total, 128, true);
}

}  // namespace

Bits Arithmetic::fit(const Whole& whole) const {
  const Bits highest = ieee::low_bits(type_.bits() - type_.is_signed_integer());
  const Bits limit = !whole.negative ? highest : type_.is_signed_integer() ? highest + 1 : 0;
  const bool out_of_range = whole.beyond_128_bits || whole.low_magnitude > limit;
  if (from_float_) raise(out_of_range ? ieee::invalid : whole.inexact ? ieee::inexact : 0);

  const bool clamps = out_of_range && type_.saturates();
  accrued_.saturated |= clamps;
  const Bits magnitude = clamps ? limit : whole.low_magnitude;
  return (whole.negative ? -magnitude : magnitude) & ieee::low_bits(type_.bits());
}

Bits Arithmetic::convert(const Real& value, ieee::Mode mode) const {
  ieee::Environment environment{mode};
  const Bits word = ieee::pack(type_.format(), value, environment);
  raise(environment.flags);
  return word;
}

Bits Arithmetic::convert(const Real& value) const {
  if (type_.is_float()) return convert(value, type_.rounding());

  ieee::Environment environment{type_.rounding()};
  if (value.kind != Real::finite) {
    const Bits limit =
        ieee::to_integer(value, type_.bits(), type_.is_signed_integer(), environment);
    raise(environment.flags);
    return limit & ieee::low_bits(type_.bits());
  }
  const Real whole = ieee::round_to_integral(value, environment);
  return fit({whole.exponent < 128 ? whole.significand << whole.exponent : 0,
              !whole.is_zero() && whole.top() > 128, whole.negative, environment.flags != 0});
}

Bits Arithmetic::add(const Real& a, const Real& b) const {
  return multiply_add(a, {.significand = 1}, b);
}

Bits Arithmetic::multiply(const Real& a, const Real& b) const {
  // Adding a zero of the product's own sign changes nothing in any mode.
  return multiply_add(a, b, {.negative = a.negative != b.negative});
}

Bits Arithmetic::multiply_add(const Real& a, const Real& b, const Real& addend) const {
  using ieee::bit_width;
  if (a.kind == Real::finite && b.kind == Real::finite && addend.kind == Real::finite) {
    // A `Real` sum keeps its leading bits, and a wrapping integer needs the trailing ones.
    const int width = std::max(bit_width(a.significand) + bit_width(b.significand),
                               bit_width(addend.significand));
    const int top = type_.is_float() ? 0 : std::max(a.top() + b.top(), addend.top());
    const bool zero_result = (a.is_zero() || b.is_zero()) && addend.is_zero();
    if (std::max(width, top) > ieee::widest_operand && !zero_result)
      return wide_dot(addend, {&a, 1}, {&b, 1});
  }
  return convert(ieee::sum(ieee::product(a, b), addend, type_.rounding()));
}

Bits Arithmetic::dot(Bits seed, std::span<const Real> a, std::span<const Real> b) const {
  if (type_.is_integer() && !from_float_) {
    const Real start = value_of(type_, seed);
    const std::optional<Real> total = narrow_dot(start, a, b);
    return total ? convert(*total) : wide_dot(start, a, b);
  }
  for (std::size_t k = 0; k < a.size(); ++k) seed = multiply_add(a[k], b[k], value_of(type_, seed));
  return seed;
}

std::partial_ordering Arithmetic::compare(const Real& a, const Real& b) const {
  if (a.kind == Real::invalid_nan || b.kind == Real::invalid_nan) raise(ieee::invalid);
  return ieee::compare(a, b);
}

Bits Arithmetic::maximum(const Real& a, const Real& b) const { return convert(larger(a, b)); }
Bits Arithmetic::minimum(const Real& a, const Real& b) const { return convert(-larger(-a, -b)); }

}  // namespace tilesim::ame
