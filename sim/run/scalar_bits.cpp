#include "sim/run/scalar_bits.hpp"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/APSInt.h>

namespace tilesim {
namespace {

using llvm::APFloat;
using Kind = ElementTraits::Kind;

std::optional<std::uint64_t> float_bits(double value, ElementType type) {
  APFloat real(value);
  bool is_inexact = false;
  const auto status = real.convert(type == ElementType::bfloat16  ? APFloat::BFloat()
                                   : type == ElementType::float32 ? APFloat::IEEEsingle()
                                                                  : APFloat::IEEEdouble(),
                                   APFloat::rmNearestTiesToEven, &is_inexact);
  if ((status & APFloat::opOverflow) != 0) return std::nullopt;
  return real.bitcastToAPInt().getZExtValue();
}

std::optional<std::uint64_t> integer_bits(const Scalar& scalar, ElementType type) {
  const Kind kind = traits(type).kind;
  const unsigned width = kind == Kind::boolean  ? 1
                         : kind == Kind::packed ? 4
                                                : traits(type).bytes * 8;
  // Quadruple precision holds each of a Scalar's alternatives exactly.
  APFloat exact(APFloat::IEEEquad());
  bool flag = false;
  if (const auto* real = std::get_if<double>(&scalar)) {
    exact = APFloat(*real);
  } else {
    const auto bits =
        std::visit([](auto value) { return static_cast<std::uint64_t>(value); }, scalar);
    exact.convertFromAPInt(llvm::APInt(64, bits), std::holds_alternative<std::int64_t>(scalar),
                           APFloat::rmTowardZero);
  }
  llvm::APSInt integer(width, kind != Kind::signed_integer && type != ElementType::int4);
  if (exact.convertToInteger(integer, APFloat::rmTowardZero, &flag) != APFloat::opOK) {
    return std::nullopt;
  }
  return integer.getZExtValue();
}

}  // namespace

std::optional<std::uint64_t> scalar_bits(const Scalar& scalar, ElementType type) {
  if (traits(type).kind != Kind::floating) return integer_bits(scalar, type);
  return float_bits(std::visit([](auto value) { return static_cast<double>(value); }, scalar),
                    type);
}

}  // namespace tilesim
