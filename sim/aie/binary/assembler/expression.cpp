#include "sim/aie/binary/assembler/expression.hpp"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace tilesim::binary {
namespace {

using Signed = std::int64_t;
using Bits = std::uint64_t;

constexpr unsigned deepest_nesting = 100;

Signed divisor(Signed number) {
  if (number == 0) fail("this divides by zero");
  return number;
}

Signed truth(bool holds) { return holds ? -1 : 0; }

struct Operator {
  std::string_view token;
  int precedence;
  Signed (*apply)(Signed, Signed);  ///< Null for + and -, which also take symbols.
};

// A token comes before any that it starts with. Unlike in C, & and | bind tighter than +.
constexpr Operator operators[] = {
    {"||", 1, [](Signed a, Signed b) -> Signed { return a || b; }},
    {"&&", 2, [](Signed a, Signed b) -> Signed { return a && b; }},
    {"<<", 6, [](Signed a, Signed b) -> Signed { return Bits(b) < 64 ? Bits(a) << b : 0; }},
    {">>", 6, [](Signed a, Signed b) -> Signed { return Bits(b) < 64 ? Bits(a) >> b : 0; }},
    {"==", 3, [](Signed a, Signed b) { return truth(a == b); }},
    {"!=", 3, [](Signed a, Signed b) { return truth(a != b); }},
    {"<=", 3, [](Signed a, Signed b) { return truth(a <= b); }},
    {">=", 3, [](Signed a, Signed b) { return truth(a >= b); }},
    {"<", 3, [](Signed a, Signed b) { return truth(a < b); }},
    {">", 3, [](Signed a, Signed b) { return truth(a > b); }},
    {"+", 4, nullptr},
    {"-", 4, nullptr},
    {"|", 5, [](Signed a, Signed b) { return a | b; }},
    {"^", 5, [](Signed a, Signed b) { return a ^ b; }},
    {"&", 5, [](Signed a, Signed b) { return a & b; }},
    {"*", 6, [](Signed a, Signed b) -> Signed { return Bits(a) * b; }},
    {"/", 6, [](Signed a, Signed b) -> Signed { return b == -1 ? -Bits(a) : a / divisor(b); }},
    {"%", 6, [](Signed a, Signed b) -> Signed { return b == -1 ? 0 : a % divisor(b); }},
};

Value negated(const Value& value) { return {Signed(-Bits(value.number)), value.minus, value.plus}; }

struct Parser {
  Scanner& line;
  ObjectBuilder& builder;

  [[nodiscard]] Signed number_of(const Value& value) const {
    if (value.is_number()) return value.number;
    const Symbol& symbol = builder.object().symbols[value.plus ? *value.plus : *value.minus];
    fail("a number is needed here, and '{}' is {}", printable(symbol.name),
         symbol.is_defined ? "an address" : "not yet defined");
  }

  [[nodiscard]] Value sum(const Value& a, const Value& b) const {
    if ((a.plus && b.plus) || (a.minus && b.minus)) fail("two addresses cannot be added");
    return builder.folded(
        {Signed(Bits(a.number) + b.number), a.plus ? a.plus : b.plus, a.minus ? a.minus : b.minus});
  }

  Value literal() {
    const llvm::StringRef word = line.word(), digits = word.drop_back();
    const char last = llvm::toLower(word.back());
    if ((last == 'f' || last == 'b') && llvm::all_of(digits, llvm::isDigit))
      return {0, builder.numbered_label(digits.str(), last == 'f')};
    Bits number = 0;
    if (word.getAsInteger(0, number)) fail("'{:.40}' is not an integer of 64 bits", word.str());
    return {Signed(number)};
  }

  Value primary(unsigned depth) {
    if (depth > deepest_nesting) fail("this expression nests more than {} deep", deepest_nesting);
    if (line.take("(")) {
      const Value inner = expression(depth + 1);
      line.expect(")");
      return inner;
    }
    if (line.take("+")) return primary(depth + 1);
    if (line.take("-")) return negated(primary(depth + 1));
    if (line.take("~")) return {~number_of(primary(depth + 1))};
    if (line.take("!")) return {number_of(primary(depth + 1)) == 0};

    const llvm::StringRef word = Scanner(line).word();
    if (word.empty() && !line.rest().starts_with('"'))
      fail("expected a number or a symbol, not {}", line.found());
    if (!word.empty() && llvm::isDigit(word.front())) return literal();
    const std::string name = line.name();
    return word == "." ? builder.here() : builder.folded({0, builder.symbol(name)});
  }

  Value expression(unsigned depth, int loosest = 0) {
    for (Value left = primary(depth);;) {
      const auto* found = std::ranges::find_if(
          operators, [&](const Operator& each) { return line.rest().starts_with(each.token); });
      if (found == std::end(operators) || found->precedence <= loosest) return left;
      line.skip(found->token.size());
      const Value right = expression(depth, found->precedence);
      if (found->apply)
        left = {found->apply(number_of(left), number_of(right))};
      else
        left = sum(left, found->token == "-" ? negated(right) : right);
    }
  }
};

}  // namespace

Value read_expression(Scanner& line, ObjectBuilder& builder) {
  return Parser{line, builder}.expression(0);
}

std::int64_t read_number(Scanner& line, ObjectBuilder& builder, std::int64_t lowest,
                         std::int64_t highest) {
  const Signed number = Parser{line, builder}.number_of(read_expression(line, builder));
  if (number < lowest || number > highest)
    fail("expected a number from {} to {}, not {}", lowest, highest, number);
  return number;
}

}  // namespace tilesim::binary
