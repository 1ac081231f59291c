#include <fmt/format.h>

#include "sim/aie/design/lower/core/operations.hpp"

namespace tilesim::design {
namespace {

using Kind = Term::Kind;

// Of scalars or of memrefs.
Operand select(const Op& op, CoreWriter& writer) {
  const Terms terms = op.terms();
  Operand result = writer.variable(terms.after(":"));
  const auto take = [&](std::size_t which) {
    return writer.assignment({result}, {&terms.first(Kind::value, which)}, op.place);
  };
  writer.emit(op,
              fmt::format("if ({}) {} else {}", writer.scalar(terms[0]).text, take(1), take(2)));
  return result;
}

Operand calculate(const Op& op, CoreWriter& writer) {
  const Arithmetic arithmetic(op);
  const auto text = [&](std::size_t index) {
    return writer.scalar(op.terms().first(Kind::value, index)).text;
  };
  // aiecc gives this one to AIE2P's own instruction.
  if (op.name == "math.rsqrt" && arithmetic.operand_type.name == "f32" &&
      writer.design.topology.device.architecture == aie::Architecture::aie2p)
    return writer.compute(op, arithmetic.result_type, fmt::format("invsqrt({})", text(0)));
  return writer.compute(op, arithmetic.result_type,
                        arithmetic.expression(text(0), text(arithmetic.is_binary ? 1 : 0)));
}

}  // namespace

Operand scalar_constant(const Term& literal, const ScalarType& type) {
  const std::uint64_t bits = literal_bits(literal, type);
  if (!type.is_float())
    return {fmt::format("({}){:#x}ull", type.cpp, bits), &type, sign_extended(bits, type)};
  return {fmt::format("__builtin_bit_cast({}, (unsigned {}){})", type.cpp,
                      type.bits == 16 ? "short" : "int", bits),
          &type};
}

Operand write_affine(const Op& op, const AffineExpr& steps, CoreWriter& writer) {
  return fold(
      op, steps, [&](const Term& term) { return writer.scalar(term); },
      [&](const Arithmetic& arithmetic, const Operand& first, const Operand& second) {
        return writer.compute(op, index_type(), arithmetic.expression(first.text, second.text));
      });
}

bool write_arithmetic(const Op& op, CoreWriter& writer) {
  Operand result;
  if (op.name == "arith.constant") {
    result = scalar_constant(op.terms()[0], constant_type(op));
  } else if (op.name == "ub.poison") {
    // It promises that the value is never used, so any will do.
    result = scalar_constant({Kind::word, "0", op.place}, scalar_type(op.terms().after(":")[0]));
  } else if (op.name == "arith.select") {
    result = select(op, writer);
  } else if (is_arithmetic(op)) {
    result = calculate(op, writer);
  } else if (const AffineExpr steps = affine_result(op); !steps.empty()) {
    result = write_affine(op, steps, writer);
  } else {
    return false;
  }
  writer.define(op.result(), result);
  return true;
}

}  // namespace tilesim::design
