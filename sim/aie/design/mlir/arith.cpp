#include "sim/aie/design/mlir/arith.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <map>

namespace tilesim::design {

struct Arithmetic::Row {
  enum class Kind { plain, division, shift };
  std::string_view name, expression;
  /// The same expression, compiled. Null for floats, which only a core may use.
  std::uint64_t (*value)(std::int64_t, std::int64_t, std::uint64_t, std::uint64_t) = nullptr;
  Kind kind = Kind::plain;
};

namespace {

using Row = Arithmetic::Row;
using wide = std::uint64_t;

// The operands are a and b with their signs, and x and y without. Sums and products are made in
// `wide`, an unsigned type that C++ does not promote, so that they wrap.
// clang-format off
#define ROW(name, kind, text, ...) \
  {name, text, [](std::int64_t a, std::int64_t b, wide x, wide y) -> wide { \
     return (void)a, (void)b, (void)x, (void)y, (__VA_ARGS__); }, Row::Kind::kind}
#define INTEGER(name, ...) ROW(#name, plain, #__VA_ARGS__, __VA_ARGS__)
#define DIVISION(name, ...) ROW(#name, division, #__VA_ARGS__, __VA_ARGS__)
#define SHIFT(name, ...) ROW(#name, shift, #__VA_ARGS__, __VA_ARGS__)

constexpr Row operations[] = {
    INTEGER(addi, (wide)x + y),                 INTEGER(subi, (wide)x - y),
    INTEGER(muli, (wide)x * y),                 DIVISION(divsi, a / b),
    DIVISION(divui, x / y),                     DIVISION(remsi, a % b),
    DIVISION(remui, x % y),                     DIVISION(ceildivui, x / y + (x % y != 0)),
    INTEGER(andi, x & y),                       INTEGER(ori, x | y),
    INTEGER(xori, x ^ y),                       SHIFT(shli, (wide)x << y),
    SHIFT(shrsi, a >> y),                       SHIFT(shrui, x >> y),
    INTEGER(minsi, a < b ? a : b),              INTEGER(maxsi, a > b ? a : b),
    INTEGER(minui, x < y ? x : y),              INTEGER(maxui, x > y ? x : y),
    INTEGER(extsi, a),                          INTEGER(extui, x),
    INTEGER(trunci, x),                         INTEGER(index_cast, a),
    INTEGER(index_castui, x),                   INTEGER(casts, a),
    INTEGER(castu, x),
    DIVISION(floordivsi, a / b - (a % b != 0 && (a < 0) != (b < 0))),
    DIVISION(ceildivsi, a / b + (a % b != 0 && (a < 0) == (b < 0))),
    {"addf", "a + b"},                         {"subf", "a - b"},
    {"mulf", "a * b"},                         {"divf", "a / b"},
    {"maximumf", "b != b || a <= b ? b : a"},  {"minimumf", "b != b || a >= b ? b : a"},
    {"maxnumf", "a != a || a <= b ? b : a"},   {"minnumf", "a != a || a >= b ? b : a"},
    {"negf", "-a"},                            {"extf", "a"},
    {"truncf", "a"},                           {"sitofp", "a"},
    {"uitofp", "x"},                           {"fptosi", "a"},
    {"fptoui", "(unsigned_to)a"},              {"bitcast", "__builtin_bit_cast(to, a)"},
};

constexpr Row integer_predicates[] = {
    INTEGER(eq, x == y),   INTEGER(ne, x != y),
    INTEGER(slt, a < b),   INTEGER(sle, a <= b),
    INTEGER(sgt, a > b),   INTEGER(sge, a >= b),
    INTEGER(ult, x < y),   INTEGER(ule, x <= y),
    INTEGER(ugt, x > y),   INTEGER(uge, x >= y),
};

constexpr Row float_predicates[] = {
    {"oeq", "a == b"},             {"une", "a != b"},
    {"olt", "a < b"},              {"ole", "a <= b"},
    {"ogt", "a > b"},              {"oge", "a >= b"},
    {"ult", "!(a >= b)"},          {"ule", "!(a > b)"},
    {"ugt", "!(a <= b)"},          {"uge", "!(a < b)"},
    {"one", "a < b || a > b"},     {"ueq", "!(a < b || a > b)"},
    {"ord", "a == a && b == b"},   {"uno", "a != a || b != b"},
};
// clang-format on

bool compares(const Op& op) { return op.name == "arith.cmpi" || op.name == "arith.cmpf"; }

const Row& row_of(const Op& op) {
  std::span<const Row> rows = operations;
  std::string_view name = op.name.substr(op.name.find('.') + 1);
  if (compares(op)) {
    rows = name == "cmpi" ? std::span<const Row>(integer_predicates) : float_predicates;
    name = op.terms()[0].read();
  }
  const auto found = std::ranges::find(rows, name, &Row::name);
  if (found != rows.end()) return *found;
  refuse(op.place,
         fmt::format("'{}{}{}'", op.name, compares(op) ? " " : "", compares(op) ? name : ""));
}

const ScalarType& bool_type() { return scalar_type({Term::Kind::word, "i1", {}}); }

}  // namespace

bool is_arithmetic(const Op& op) {
  return op.name.starts_with("arith.") || op.name == "index.casts" || op.name == "index.castu";
}

Arithmetic::Arithmetic(const Op& op)
    : op(op),
      row(row_of(op)),
      operand_type(scalar_type(op.terms().after(":")[0])),
      result_type(compares(op)           ? bool_type()
                  : op.terms().has("to") ? scalar_type(op.terms().after("to")[0])
                                         : operand_type),
      is_binary(!op.terms().has("to") && op.name != "arith.negf") {}

std::string Arithmetic::expression(const std::string& first, const std::string& second) const {
  const auto with_sign = [&](const std::string& operand) {
    return fmt::format("({}({}){})", operand_type.bits == 1 ? "-" : "", operand_type.cpp, operand);
  };
  const auto without_sign = [&](const std::string& operand) {
    return fmt::format("(({}){})", operand_type.unsigned_cpp, operand);
  };
  const std::map<llvm::StringRef, std::string> meanings{
      {"a", with_sign(first)},
      {"b", with_sign(second)},
      {"x", without_sign(first)},
      {"y", without_sign(second)},
      {"to", std::string(result_type.cpp)},
      {"unsigned_to", std::string(result_type.unsigned_cpp)},
      {"wide", operand_type.bits == 64 ? "unsigned long long" : "unsigned"}};
  std::string text;
  for (llvm::StringRef rest = row.expression; !rest.empty();) {
    llvm::StringRef word = rest.take_while([](char c) { return llvm::isAlpha(c) || c == '_'; });
    if (word.empty()) word = rest.take_front();
    text += meanings.contains(word) ? meanings.at(word) : word.str();
    rest = rest.drop_front(word.size());
  }
  return result_type.bits == 1 ? "(" + text + ") & 1" : text;
}

std::int64_t Arithmetic::evaluate(std::int64_t first, std::int64_t second) const {
  if (row.value == nullptr) op.refuse();
  const std::uint64_t mask = UINT64_MAX >> (64 - operand_type.bits);
  const std::uint64_t y = row.kind == Row::Kind::shift ? (second & mask) % 64 : second & mask;
  if (row.kind == Row::Kind::division && (y == 0 || (first == INT64_MIN && second == -1)))
    reject(op.place, "this divides by zero, or overflows");
  return sign_extended(row.value(first, second, first & mask, y), result_type);
}

const ScalarType& constant_type(const Op& op) {
  return op.terms().has(":") ? scalar_type(op.terms().after(":")[0]) : bool_type();
}

std::int64_t sign_extended(std::uint64_t bits, const ScalarType& type) {
  return static_cast<std::int64_t>(bits << (64 - type.bits)) >> (64 - type.bits);
}

}  // namespace tilesim::design
