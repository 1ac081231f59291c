#include "sim/aie/design/mlir/scope.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace tilesim::design {

const Value& Scope::operator[](const Term& name) const {
  const auto found = values_.find(name.read());
  if (name.kind != Term::Kind::value || found == values_.end()) {
    reject(name.place, fmt::format("'{}' is not a value that is defined here", name.text));
  }
  return found->second;
}

std::size_t Scope::index(const Term& name, Value::Kind kind) const {
  constexpr std::array kinds{
      "an integer", "a tile", "a buffer", "a lock", "an argument of the sequence",
      "a global",   "a task"};
  const Value& value = (*this)[name];
  if (value.kind != kind)
    reject(name.place,
           fmt::format("'{}' is not {}", name.text, kinds[static_cast<unsigned>(kind)]));
  return value.number;
}

std::int64_t Scope::integer(const Term& term) const {
  return term.kind == Term::Kind::value
             ? static_cast<std::int64_t>(index(term, Value::Kind::integer))
             : term.integer();
}

std::int64_t Scope::integer(const Term& term, std::int64_t most) const {
  const std::int64_t value = integer(term);
  if (value < 0 || value > most)
    reject(term.place, fmt::format("{} is not from 0 to {}", value, most));
  return value;
}

std::int64_t Scope::integer(const Op& op, const AffineExpr& steps) const {
  const auto leaf = [&](const Term& term) { return integer(term); };
  return fold(op, steps, leaf, std::mem_fn(&Arithmetic::evaluate));
}

std::vector<std::int64_t> Scope::counts(const Terms& list) const {
  std::vector<std::int64_t> all;
  for (const Terms& item : list.items()) all.push_back(integer(item[0], 1 << 30));
  return all;
}

const Value* Scope::hoisted(const Op& op) const {
  const auto found = hoisted_.find(&op);
  return found == hoisted_.end() ? nullptr : &found->second;
}

bool Scope::evaluate(const Op& op) {
  if (const Value* value = hoisted(op)) {
    define(op.result(), *value);
    return true;
  }
  if (const AffineExpr steps = affine_result(op); !steps.empty()) {
    define(op.result(), {Value::Kind::integer, integer(op, steps)});
    return true;
  }
  if (!is_arithmetic(op)) return false;
  const Terms terms = op.terms();
  const auto operand = [&](unsigned which) {
    return integer(terms.first(Term::Kind::value, which));
  };
  std::int64_t result = 0;
  if (op.name == "arith.constant") {
    result = sign_extended(literal_bits(terms[0], constant_type(op)), constant_type(op));
  } else if (op.name == "arith.select") {
    if (scalar_type(terms.at(":")[0]).is_float()) op.refuse();
    const std::array choices{operand(1), operand(2)};
    result = choices[operand(0) != 0 ? 0 : 1];
  } else {
    const Arithmetic arithmetic(op);
    result = arithmetic.evaluate(operand(0), operand(arithmetic.is_binary ? 1 : 0));
  }
  define(op.result(), {Value::Kind::integer, result});
  return true;
}

}  // namespace tilesim::design
