// Arithmetic on single elements. Each source counts at its exact value, whatever its type, and a
// result is rounded once, as the destination's descriptor says.
#pragma once

#include <compare>
#include <span>

#include "isa/ame/datatype.hpp"
#include "isa/numeric/ieee.hpp"

namespace tilesim::ame {

using ieee::Real;

/// An element's raw bits, zero-extended.
using Bits = ieee::Uint128;

inline Real value_of(Datatype type, Bits bits) {
  return type.is_float() ? ieee::unpack(type.format(), bits)
                         : ieee::from_integer(bits, type.bits(), type.is_signed_integer());
}

/// What an instruction will add to amefflags and amexsat.
struct Accrued {
  unsigned float_flags = 0;
  bool saturated = false;
};

/// Computes results of one type.
class Arithmetic {
 public:
  /// An integer result raises floating-point flags only where it comes `from_float`.
  Arithmetic(Datatype type, bool from_float, Accrued& accrued)
      : type_(type), from_float_(from_float), accrued_(accrued) {}

  [[nodiscard]] Datatype type() const { return type_; }
  void raise(unsigned flags) const { accrued_.float_flags |= flags; }

  [[nodiscard]] Bits convert(const Real& value) const;
  /// With `mode` in place of the type's own. The type is a floating one.
  [[nodiscard]] Bits convert(const Real& value, ieee::Mode mode) const;

  [[nodiscard]] Bits add(const Real& a, const Real& b) const;
  [[nodiscard]] Bits multiply(const Real& a, const Real& b) const;
  [[nodiscard]] Bits multiply_add(const Real& a, const Real& b, const Real& addend) const;

  /// The seed plus each a[k] * b[k] in turn, rounded at every step. If all are integers, the sum
  /// is exact and wraps or saturates once.
  [[nodiscard]] Bits dot(Bits seed, std::span<const Real> a, std::span<const Real> b) const;

  /// Only a signalling NaN is invalid.
  [[nodiscard]] std::partial_ordering compare(const Real& a, const Real& b) const;
  /// A NaN wins, and -0 is below +0.
  [[nodiscard]] Bits maximum(const Real& a, const Real& b) const;
  [[nodiscard]] Bits minimum(const Real& a, const Real& b) const;

 private:
  /// A rounded result of any size, as far as an integer destination can tell.
  struct Whole {
    Bits low_magnitude;
    bool beyond_128_bits;
    bool negative;
    bool inexact;
  };

  [[nodiscard]] Bits fit(const Whole& whole) const;
  /// The general case, in unbounded integers. All values are finite.
  [[nodiscard]] Bits wide_dot(const Real& seed, std::span<const Real> a,
                              std::span<const Real> b) const;

  Datatype type_;
  bool from_float_;
  Accrued& accrued_;
};

}  // namespace tilesim::ame
