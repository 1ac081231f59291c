#include "sim/aie/design/mlir/affine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

namespace tilesim::design {
namespace {

using Kind = Term::Kind;
using Bindings = std::map<std::string_view, const Term*>;

struct Operator {
  std::string_view text, operation;
  int precedence;
};

constexpr Operator operators[] = {
    {">=", "sge", 0},
    {"<=", "sle", 0},
    {"==", "eq", 0},
    {"+", "addi", 1},
    {"-", "subi", 1},
    {"*", "muli", 2},
    {"mod", "mod", 2},
    {"floordiv", "floordivsi", 2},
    {"ceildiv", "ceildivsi", 2},
};
constexpr int highest_precedence = 2;

class ExprReader {
 public:
  ExprReader(const Terms& terms, const Bindings& bindings, AffineExpr& steps)
      : rest_(terms), bindings_(bindings), steps_(steps) {}

  void read() {
    binary(0);
    if (!rest_.empty())
      reject(rest_.place(), fmt::format("expected an affine operator, not '{}'", rest_[0].text));
  }

 private:
  const Term& take() { return std::exchange(rest_, rest_.from(1))[0]; }

  void binary(int precedence) {
    if (precedence > highest_precedence) return unary();
    binary(precedence + 1);
    while (!rest_.empty()) {
      // The lexer takes `d0 -1` for a name and a number.
      const bool has_own_sign = rest_[0].kind == Kind::word && rest_[0].text.starts_with('-');
      const auto* found =
          std::ranges::find(operators, has_own_sign ? "+" : rest_[0].text, &Operator::text);
      if (found == std::end(operators) || found->precedence != precedence) return;
      if (!has_own_sign) take().is_read = true;
      binary(precedence + 1);
      steps_.push_back({.operation = found->operation});
    }
  }

  void unary() {
    static const Term minus_one{Kind::word, "-1", {}};
    bool is_negated = false;
    for (; rest_[0].is("-"); take()) is_negated = !is_negated;
    if (rest_[0].is("symbol")) take();
    const Term& term = take();
    if (term.is("(")) {
      ExprReader(term.inside(), bindings_, steps_).read();
    } else if (const auto bound = bindings_.find(term.read()); bound != bindings_.end()) {
      steps_.push_back({bound->second});
    } else {
      steps_.push_back({&term});
    }
    if (is_negated) steps_.insert(steps_.end(), {{&minus_one}, {.operation = "muli"}});
  }

  Terms rest_;
  const Bindings& bindings_;
  AffineExpr& steps_;
};

// From `(dimensions)[symbols]`.
std::vector<const Term*> names_in(const Terms& groups, Kind kind) {
  std::vector<const Term*> names;
  for (const Term& group : groups) {
    if (!group.is("(") && !group.is("[")) break;
    std::ranges::copy(group.inside().all(kind), std::back_inserter(names));
  }
  return names;
}

Bindings bind(const Terms& definition, const Terms& operands) {
  const auto names = names_in(definition, Kind::word);
  const auto values = names_in(operands, Kind::value);
  if (names.size() != values.size())
    reject(operands.place(),
           fmt::format("expected {} operands, not {}", names.size(), values.size()));
  Bindings bindings;
  for (std::size_t at = 0; at < names.size(); ++at) {
    bindings[names[at]->read()] = values[at];
    values[at]->is_read = true;
  }
  return bindings;
}

}  // namespace

std::vector<AffineExpr> affine_list(const Terms& terms) {
  Terms list = terms;
  Bindings bindings;
  if (!terms.empty() && (terms[0].is("affine_map") || terms[0].is("affine_set"))) {
    const Terms definition = terms[1].inside();
    bindings = bind(definition, terms.from(2));
    list = definition.after(terms[0].is("affine_map") ? "->" : ":").inside("(");
  }
  std::vector<AffineExpr> all;
  for (const Terms& item : list.items()) ExprReader(item, bindings, all.emplace_back()).read();
  return all;
}

AffineExpr affine_join(const Terms& terms, std::string_view operation) {
  AffineExpr joined;
  for (const AffineExpr& each : affine_list(terms)) {
    const bool is_first = joined.empty();
    joined.insert(joined.end(), each.begin(), each.end());
    if (!is_first) joined.push_back({.operation = operation});
  }
  if (joined.empty()) reject(terms.place(), "an affine expression is missing");
  return joined;
}

std::array<AffineExpr, 2> loop_bounds(const Terms& terms) {
  const auto bound = [](Terms text, std::string_view keyword, std::string_view operation) {
    if (text[0].is(keyword)) text = text.from(1);
    return text[0].is("affine_map") ? affine_join(text, operation) : AffineExpr{{&text[0]}};
  };
  return {bound(terms.from(2), "max", "maxsi"), bound(terms.at("to"), "min", "minsi")};
}

AffineExpr affine_result(const Op& op) {
  if (op.name != "affine.apply" && op.name != "affine.min" && op.name != "affine.max") return {};
  return affine_join(op.terms(), op.name == "affine.max" ? "maxsi" : "minsi");
}

}  // namespace tilesim::design
