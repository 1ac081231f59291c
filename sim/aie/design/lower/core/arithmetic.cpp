#include <fmt/format.h>

#include "sim/aie/design/lower/core/writer.hpp"

namespace tilesim::design {

Operand constant_operand(const Op& op) {
  const ScalarType& type = constant_type(op);
  const std::uint64_t bits = literal_bits(op.terms()[0], type);
  if (!type.is_float())
    return {fmt::format("({}){:#x}ull", type.cpp, bits), &type, sign_extended(bits, type)};
  return {fmt::format("__builtin_bit_cast({}, (unsigned {}){})", type.cpp,
                      type.bits == 16 ? "short" : "int", bits),
          &type};
}

bool write_arithmetic(const Op& op, CoreWriter& writer) {
  if (!is_arithmetic(op)) return false;
  const auto text = [&](std::size_t index) {
    return writer.scalar(op.terms().first(Term::Kind::value, index)).text;
  };
  if (op.name == "arith.constant") {
    writer.define(op.result(), constant_operand(op));
  } else if (op.name == "arith.select") {
    writer.compute(op, scalar_type(op.terms().after(":")[0]),
                   fmt::format("{} ? {} : {}", text(0), text(1), text(2)));
  } else {
    const Arithmetic arithmetic(op);
    writer.compute(op, arithmetic.result_type,
                   arithmetic.expression(text(0), text(arithmetic.is_binary ? 1 : 0)));
  }
  return true;
}

}  // namespace tilesim::design
