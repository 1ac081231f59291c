#include "sim/aie/design/mlir/arith.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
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
    INTEGER(index_castui, x),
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
    {"remf", "__builtin_fmodf(a, b)"},
};

// aiecc leaves these to LLVM, as clang does a kernel's.
constexpr Row functions[] = {
    INTEGER(absi, a < 0 ? -(wide)x : x),       {"absf", "__builtin_fabsf(a)"},
    {"sqrt", "__builtin_sqrtf(a)"},            {"rsqrt", "1 / __builtin_sqrtf(a)"},
    {"exp", "__builtin_expf(a)"},              {"exp2", "__builtin_exp2f(a)"},
    {"log", "__builtin_logf(a)"},              {"log2", "__builtin_log2f(a)"},
    {"sin", "__builtin_sinf(a)"},              {"cos", "__builtin_cosf(a)"},
    {"tanh", "__builtin_tanhf(a)"},            {"powf", "__builtin_powf(a, b)"},
    {"floor", "__builtin_floorf(a)"},          {"ceil", "__builtin_ceilf(a)"},
    {"copysign", "__builtin_copysignf(a, b)"},
};

constexpr Row affine_modulo = DIVISION(mod, a % b + (a % b < 0 ? b : 0));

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
    {"false", "a != b && 0"},      {"true", "a != b || 1"},
};
// clang-format on

bool compares(const Op& op) { return op.name == "arith.cmpi" || op.name == "arith.cmpf"; }

const Row& row_of(const Op& op) {
  std::span<const Row> rows =
      op.name.starts_with("math.") ? std::span<const Row>(functions) : operations;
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

const Row& index_row(std::string_view name) {
  for (const std::span<const Row> rows : {std::span<const Row>(operations), {integer_predicates}}) {
    if (const auto found = std::ranges::find(rows, name, &Row::name); found != rows.end())
      return *found;
  }
  return affine_modulo;
}

// Its names, and each other character by itself.
std::vector<llvm::StringRef> words_of(llvm::StringRef expression) {
  std::vector<llvm::StringRef> words;
  for (; !expression.empty(); expression = expression.drop_front(words.back().size())) {
    const llvm::StringRef name =
        expression.take_while([](char c) { return llvm::isAlpha(c) || c == '_'; });
    words.push_back(name.empty() ? expression.take_front() : name);
  }
  return words;
}

bool has_second_operand(const Row& row) {
  return std::ranges::any_of(words_of(row.expression),
                             [](llvm::StringRef word) { return word == "b" || word == "y"; });
}

const ScalarType& bool_type() { return scalar_type({Term::Kind::word, "i1", {}}); }

}  // namespace

bool is_arithmetic(const Op& op) {
  return op.name.starts_with("arith.") || op.name.starts_with("math.");
}

Arithmetic::Arithmetic(const Op& op)
    : op(op),
      row(row_of(op)),
      operand_type(scalar_type(op.terms().after(":")[0])),
      result_type(compares(op)           ? bool_type()
                  : op.terms().has("to") ? scalar_type(op.terms().after("to")[0])
                                         : operand_type),
      is_binary(has_second_operand(row)) {
  const bool takes_floats = row.value == nullptr && row.name != "sitofp" && row.name != "uitofp";
  if (operand_type.is_float() != takes_floats && row.name != "bitcast")
    reject(op.place, fmt::format("'{}' is not for {}", op.name, operand_type.name));
}

Arithmetic::Arithmetic(const Op& op, std::string_view name)
    : op(op),
      row(index_row(name)),
      operand_type(index_type()),
      result_type(index_type()),
      is_binary(true) {}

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
  for (const llvm::StringRef word : words_of(row.expression))
    text += meanings.contains(word) ? meanings.at(word) : word.str();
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
