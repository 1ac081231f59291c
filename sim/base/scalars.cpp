#include "sim/base/scalars.hpp"

#include <fmt/format.h>
#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/APSInt.h>

#include "sim/errors.hpp"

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

std::optional<Scalar> parse_number(std::string_view typed) {
  llvm::StringRef text = llvm::StringRef(typed).trim();
  if (text.equals_insensitive("true") || text.equals_insensitive("false")) {
    return std::uint64_t{text.equals_insensitive("true")};
  }
  // A leading zero does not mean octal here.
  const unsigned radix = text.ltrim("+-").starts_with_insensitive("0x") ? 0 : 10;
  if (!text.starts_with("+-")) text.consume_front("+");
  if (std::uint64_t value = 0; !text.getAsInteger(radix, value)) return value;
  if (std::int64_t value = 0; !text.getAsInteger(radix, value) && value != 0) return value;
  const std::string terminated = text.str();
  char* end = nullptr;
  errno = 0;
  const double value = std::strtod(terminated.c_str(), &end);
  if (end != terminated.c_str() && (*end == 'f' || *end == 'F')) ++end;
  if (end == terminated.c_str() || *end != 0 || (errno != 0 && std::isinf(value)))
    return std::nullopt;
  return value;
}

std::uint64_t parse_count(std::string_view text, std::string_view what, std::uint64_t most) {
  const std::optional<Scalar> number = parse_number(text);
  const auto count = number ? scalar_bits(*number, ElementType::uint64) : std::nullopt;
  if (count && *count <= most) return *count;
  throw BadRequest(
      fmt::format("{} must be a whole number from 0 to {}, not '{}'", what, most, text));
}

}  // namespace tilesim
