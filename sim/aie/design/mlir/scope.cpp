#include "sim/aie/design/mlir/scope.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tilesim::design {
namespace {

// Integers are kept with their sign extended.
std::int64_t wrapped(std::uint64_t value, const ScalarType& type) {
  return static_cast<std::int64_t>(value << (64 - type.bits)) >> (64 - type.bits);
}

std::uint64_t without_sign(std::int64_t value, const ScalarType& type) {
  return value & UINT64_MAX >> (64 - type.bits);
}

bool compare(const Term& predicate, std::int64_t a, std::int64_t b) {
  const std::string_view name = predicate.read();
  const auto order = name.starts_with('u')
                         ? static_cast<std::uint64_t>(a) <=> static_cast<std::uint64_t>(b)
                         : a <=> b;
  if (name == "eq" || name == "ne") return (a == b) == (name == "eq");
  if (name == "slt" || name == "ult") return order < 0;
  if (name == "sle" || name == "ule") return order <= 0;
  if (name == "sgt" || name == "ugt") return order > 0;
  if (name == "sge" || name == "uge") return order >= 0;
  reject(predicate.place, fmt::format("'{}' is no predicate", name));
}

std::uint64_t combine(const Op& op, std::int64_t a, std::int64_t b, const ScalarType& type) {
  const std::string_view name = op.name.substr(op.name.find('.') + 1);
  const std::uint64_t x = without_sign(a, type);
  const std::uint64_t y = without_sign(b, type);
  if (name == "addi") return x + y;
  if (name == "subi") return x - y;
  if (name == "muli") return x * y;
  if (name == "andi") return x & y;
  if (name == "ori") return x | y;
  if (name == "xori") return x ^ y;
  if (name == "minsi") return std::min(a, b);
  if (name == "maxsi") return std::max(a, b);
  if (name == "minui") return std::min(x, y);
  if (name == "maxui") return std::max(x, y);
  if (name == "shli") return x << y % 64;
  if (name == "shrui") return x >> y % 64;
  if (name == "shrsi") return a >> y % 64;
  constexpr std::string_view divisions[] = {"divui", "remui",     "ceildivui", "divsi",
                                            "remsi", "ceildivsi", "floordivsi"};
  if (std::ranges::count(divisions, name) == 0) op.refuse();
  if (y == 0 || (a == INT64_MIN && b == -1)) reject(op.place, "this divides by zero, or overflows");
  if (name == "divui") return x / y;
  if (name == "remui") return x % y;
  if (name == "ceildivui") return x / y + (x % y != 0 ? 1 : 0);
  if (name == "remsi") return a % b;
  if (name == "divsi" || a % b == 0) return a / b;
  const bool is_negative = (a < 0) != (b < 0);
  return a / b + (name == "ceildivsi" ? (is_negative ? 0 : 1) : (is_negative ? -1 : 0));
}

}  // namespace

bool is_arithmetic(const Op& op) {
  return op.name.starts_with("arith.") || op.name == "index.casts" || op.name == "index.castu";
}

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

std::vector<std::int64_t> Scope::counts(const Terms& list) const {
  std::vector<std::int64_t> all;
  for (const Terms& item : list.items()) all.push_back(integer(item[0], 1 << 30));
  return all;
}

bool Scope::evaluate(const Op& op) {
  if (!is_arithmetic(op)) return false;
  const Terms terms = op.terms();
  const auto operand = [&](unsigned which) {
    return integer(terms.first(Term::Kind::value, which));
  };
  std::int64_t result = 0;
  if (op.name == "arith.constant" && !terms.has(":")) {
    result = -terms[0].integer(0, 1);
  } else if (const ScalarType& type = scalar_type(terms.at(":")[0]); op.name == "arith.constant") {
    result = wrapped(literal_bits(terms[0], type), type);
  } else if (type.is_float()) {
    op.refuse();
  } else if (op.name == "arith.cmpi") {
    result = compare(terms[0], operand(0), operand(1)) ? -1 : 0;
  } else if (op.name == "arith.select") {
    const std::array choices{operand(1), operand(2)};
    result = choices[operand(0) != 0 ? 0 : 1];
  } else if (terms.has("to")) {
    const ScalarType& to = scalar_type(terms.after("to")[0]);
    if (to.is_float()) op.refuse();
    const bool is_unsigned = op.name.ends_with("ui") || op.name == "index.castu";
    result = wrapped(is_unsigned ? without_sign(operand(0), type) : operand(0), to);
  } else {
    result = wrapped(combine(op, operand(0), operand(1), type), type);
  }
  define(op.result(), {Value::Kind::integer, result});
  return true;
}

}  // namespace tilesim::design
