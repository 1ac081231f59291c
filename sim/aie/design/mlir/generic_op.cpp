#include "sim/aie/design/mlir/generic_op.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "sim/aie/design/mlir/custom_forms.hpp"
#include "sim/aie/design/mlir/parser.hpp"

namespace tilesim::design {
namespace {

using Kind = Term::Kind;
using Items = GenericOp::Items;

// MLIR's ShapedType::kDynamic.
constexpr std::string_view dynamic_marker = "-9223372036854775808";

Items types_of(const Terms& types) {
  return types[0].is("(") ? types.inside("(").items() : Items{types};
}

// Of `[a, b]`, `array<i64: a, b>`, `dense<[a, b]>`, `dense<a>` or `#aie<name[a, b]>`.
Items items_of(const Terms& value) {
  if (value.has("[")) return value.inside("[").items();
  const Terms inside = value.inside("<");
  return value[0].is("array") ? inside.after(":").items()
         : inside.has("[")    ? inside.inside("[").items()
                              : inside.items();
}

// From `1` or `1..`.
std::optional<Items> select(const std::vector<Items>& groups, std::string_view which) {
  const std::size_t first = which[0] - '0';
  if (!which.ends_with(".."))
    return first < groups.size() ? std::optional(groups[first]) : std::nullopt;
  Items all;
  for (std::size_t at = first; at < groups.size(); ++at)
    all.insert(all.end(), groups[at].begin(), groups[at].end());
  return all;
}

std::vector<Items> singly(const Items& all) {
  std::vector<Items> groups(all.size());
  std::ranges::transform(all, groups.begin(), [](const Terms& item) { return Items{item}; });
  return groups;
}

// Terms do not own their text.
std::string_view numeral(std::size_t number) {
  static const auto all = [] {
    std::vector<std::string> texts(max_results + 1);
    for (std::size_t at = 0; at < texts.size(); ++at) texts[at] = std::to_string(at);
    return texts;
  }();
  return all.at(number);
}

}  // namespace

GenericOp::GenericOp(const Op& op) : op_(op) {
  Terms rest = op.terms();
  const auto take = [&](std::string_view bracket) -> const Term* {
    if (rest.empty() || rest[0].text != bracket) return nullptr;
    return &std::exchange(rest, rest.from(1))[0];
  };
  operands = take("(")->inside().items();
  if (const Term* list = take("[")) successors = list->inside().items();
  if (const Term* properties = take("<")) read_attributes(properties->inside()[0]);
  if (const Term* list = take("(")) regions = list->inside().items();
  if (const Term* dictionary = take("{")) read_attributes(*dictionary);
  if (take(":") == nullptr || !rest.has("->"))
    reject(rest.place(), "expected ': (operand types) -> result types'");
  operand_types_ = rest.inside("(").items(operands.size());
  result_types_ = types_of(rest.after("->"));

  for (const Terms& region : regions) {
    if (region[0].kind != Kind::region) reject(region.place(), "expected a region");
  }
  if (regions.empty() || regions[0][0].ops.empty()) return;
  if (const Op& entry = regions[0][0].ops[0]; entry.is_label() && entry.terms().has("(")) {
    for (const Terms& argument : entry.terms().inside("(").items()) {
      arguments_.push_back(argument.before(":"));
      argument_types_.push_back(argument.after(":"));
    }
  }
}

void GenericOp::read_attributes(const Term& dictionary) {
  for (const Terms& item : dictionary.inside().items()) {
    if (!attributes.emplace(item[0].text, item).second)
      reject(item.place(), fmt::format("'{}' is given twice", item[0].text));
  }
}

const std::optional<Items>& GenericOp::operator[](const Term& placeholder) {
  const auto [entry, is_new] = known_.try_emplace(&placeholder);
  if (is_new) entry->second = look_up(placeholder);
  return entry->second;
}

std::optional<Items> GenericOp::look_up(const Term& placeholder) {
  if (placeholder.kind == Kind::symbol) {
    const auto value = value_of(placeholder.text);
    if (!value) return std::nullopt;
    const Term& name = (*value)[0];
    return name.kind == Kind::string ? make(Kind::symbol, name.text, name.place) : Items{*value};
  }
  const char sigil = placeholder.text[0];
  const std::string_view which = placeholder.text.substr(1);
  if (sigil == '^' || sigil == '#')
    return select(singly(sigil == '^' ? successors : regions), which);
  if (which == "results")
    return sigil == '!' ? result_types_ : make(Kind::word, numeral(op_.results.size()), op_.place);
  if (sigil == '$') {
    const std::string_view key = which.substr(0, which.find('.'));
    const auto value = value_of(key);
    if (!value) return std::nullopt;
    return key == which ? Items{*value} : convert(*value, which.substr(key.size() + 1));
  }
  if (which.starts_with("arg"))
    return select(singly(sigil == '%' ? arguments_ : argument_types_), which.substr(3));
  return select_operands(sigil == '%' ? operands : operand_types_, which);
}

std::optional<Items> GenericOp::select_operands(const Items& all, std::string_view which) const {
  if (which.ends_with("last")) {
    if (all.empty()) return std::nullopt;
    return which == "last" ? Items{all.back()} : Items(all.begin(), all.end() - 1);
  }
  const auto sizes = value_of("operandSegmentSizes");
  auto chosen = select(sizes ? segment(all, *sizes) : singly(all), which);
  const auto inner_sizes = which.size() > 3 ? value_of(which.substr(2)) : std::nullopt;
  if (!chosen || !inner_sizes) return chosen;
  Items runs;
  for (const Items& group : segment(*chosen, *inner_sizes)) {
    const auto run = group.empty() ? std::span<const Term>()
                                   : std::span(group.front().begin(), group.back().end());
    runs.emplace_back(run, op_.place);
  }
  return runs;
}

std::vector<Items> GenericOp::segment(const Items& all, const Terms& sizes) const {
  std::vector<Items> groups;
  auto next = all.begin();
  for (const Terms& size : items_of(sizes)) {
    const auto first = std::exchange(next, next + size[0].integer(0, all.end() - next));
    groups.emplace_back(first, next);
  }
  if (next != all.end()) reject(sizes.place(), "these sizes leave operands over");
  return groups;
}

std::optional<Items> GenericOp::convert(const Terms& value, std::string_view how) {
  if (how == "items") return items_of(value);
  if (how == "inputs") return value.inside("(").items();
  if (how == "results") return types_of(value.after("->"));
  if (how == "word") return Items{value.inside("<").from(value.inside("<").size() - 1)};
  if (std::isupper(how[0]) != 0) {
    const auto name = enumerator(how, value[0].integer());
    if (!name) refuse(value.place(), fmt::format("number {} of {}", value[0].text, how));
    return make(Kind::word, *name, value.place());
  }
  Items items = items_of(value);
  const Items dynamic =
      select_operands(operands, std::string(how) + (value_of("operandSegmentSizes") ? "" : ".."))
          .value_or(Items());
  auto next = dynamic.begin();
  for (Terms& item : items) {
    if (item[0].text != dynamic_marker) continue;
    if (next == dynamic.end()) reject(item.place(), "no operand is left for this");
    item = *next++;
  }
  return items;
}

// Without its type, as in `4 : i32`. The colons of `@outer::@inner` stay.
std::optional<Terms> GenericOp::value_of(std::string_view key) const {
  const auto found = attributes.find(key);
  if (found == attributes.end()) return std::nullopt;
  const Terms value = found->second.from(2);
  return !value.empty() && value[0].kind == Kind::symbol ? value : value.before(":");
}

Items GenericOp::make(Kind kind, std::string_view text, const Place& place) {
  return {Terms({&made_.emplace_back(kind, text, place), 1}, place)};
}

}  // namespace tilesim::design
