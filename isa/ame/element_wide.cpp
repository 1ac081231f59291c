// The part of `Arithmetic` that outgrows 128 bits. It stands apart to keep Boost in one file.
#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>

#include "isa/ame/element.hpp"

namespace tilesim::ame {
namespace {

using Integer = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                              boost::multiprecision::et_off>;

Integer signed_significand(const Real& value) {
  const Integer magnitude = value.significand;
  return value.negative ? -magnitude : magnitude;
}

/// Rounds to odd.
Integer shift_right_sticky(const Integer& magnitude, int shift) {
  if (shift <= 0 || magnitude == 0) return magnitude;
  return magnitude >> shift | (lsb(magnitude) < static_cast<unsigned>(shift) ? 1 : 0);
}

Bits low_128_bits(const Integer& magnitude) { return static_cast<Bits>(magnitude & ~Bits{0}); }

}  // namespace

Bits Arithmetic::wide_dot(const Real& seed, std::span<const Real> a,
                          std::span<const Real> b) const {
  int exponent = std::min(seed.exponent, 0);
  for (std::size_t k = 0; k < a.size(); ++k)
    exponent = std::min(exponent, a[k].exponent + b[k].exponent);
  Integer total = signed_significand(seed) << (seed.exponent - exponent);
  for (std::size_t k = 0; k < a.size(); ++k)
    total += signed_significand(a[k]) * signed_significand(b[k])
             << (a[k].exponent + b[k].exponent - exponent);
  if (total == 0) return convert({.negative = type_.rounding() == ieee::Mode::down});

  const bool negative = total < 0;
  const Integer magnitude = abs(total);
  if (type_.is_float()) {
    const int excess = std::max(static_cast<int>(msb(magnitude)) - 127, 0);
    return convert(
        {low_128_bits(shift_right_sticky(magnitude, excess)), exponent + excess, negative});
  }

  // Rounding depends only on the last whole bit and the fraction.
  const int fraction_bits = std::min(-exponent, 2);
  const Integer scaled = shift_right_sticky(magnitude, -exponent - fraction_bits);
  const Bits tail = low_128_bits(scaled) & ieee::low_bits(fraction_bits + 1);
  ieee::Environment environment{type_.rounding()};
  const Integer whole =
      ((scaled - tail) >> fraction_bits) +
      ieee::round_to_integral({tail, -fraction_bits, negative}, environment).significand;
  return fit({low_128_bits(whole), whole >> 128 != 0, negative, environment.flags != 0});
}

}  // namespace tilesim::ame
