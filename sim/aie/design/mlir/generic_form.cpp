#include "sim/aie/design/mlir/generic_form.hpp"

#include <algorithm>
#include <set>

#include "sim/aie/design/mlir/custom_forms.hpp"
#include "sim/aie/design/mlir/generic_op.hpp"

namespace tilesim::design {
namespace {

using Kind = Term::Kind;
using Piece = std::span<const Term>;

bool is_placeholder(const Term& term) {
  return term.kind == Kind::symbol || term.text.find_first_of("%^#!$") == 0;
}

// As in `?(...)`.
bool opens(Piece piece, std::size_t at, std::string_view word) {
  return piece[at].text == word && at + 1 < piece.size() && piece[at + 1].text == "(";
}

// Those that `?(...)` holds are left out, unless `are_all`.
std::vector<const Term*> placeholders(Piece piece, bool are_all) {
  std::vector<const Term*> found;
  for (std::size_t at = 0; at < piece.size(); ++at) {
    if (!are_all && opens(piece, at, "?")) {
      ++at;
      continue;
    }
    if (is_placeholder(piece[at])) found.push_back(&piece[at]);
    std::ranges::copy(placeholders(piece[at].terms, are_all), std::back_inserter(found));
  }
  return found;
}

bool is_empty_list(const Terms& item) {
  return item.size() == 1 && item[0].kind >= Kind::group && item[0].terms.empty() &&
         item[0].ops.empty();
}

class Printer {
 public:
  explicit Printer(const Op& op) : generic_(op), place_(op.place) {}

  bool fits(const Pattern& pattern) {
    return std::ranges::all_of(placeholders(pattern, false),
                               [&](const Term* each) { return generic_[*each].has_value(); });
  }

  // What the pattern leaves out comes last, where a reader takes it or it is refused by name.
  std::vector<Term> print(const Pattern& pattern) {
    std::vector<Term> parts;
    expand(pattern, std::nullopt, parts);
    for (const auto* list : {&generic_.operands, &generic_.successors, &generic_.regions}) {
      for (const Terms& item : *list) {
        if (!printed_.contains(&item[0]) && !is_empty_list(item)) append(item, parts);
      }
    }
    if (Term rest = other_attributes(pattern); !rest.terms.empty())
      parts.push_back(std::move(rest));
    for (Term& part : parts) {
      if (part.kind == Kind::region && !part.ops.empty() && has_printed(part.ops[0]))
        part.ops.erase(part.ops.begin());
    }
    return parts;
  }

 private:
  // Which item of its list each placeholder stands for, inside `each(...)`.
  using Index = std::optional<std::size_t>;

  void expand(Piece piece, Index index, std::vector<Term>& out) {
    for (std::size_t at = 0; at < piece.size(); ++at) {
      const Term& term = piece[at];
      if (opens(piece, at, "?")) {
        if (const Piece inside = piece[++at].terms; is_given(inside, index))
          expand(inside, index, out);
      } else if (opens(piece, at, "each")) {
        const Piece inside = piece[++at].terms;
        separate(longest_list(inside), out, [&](std::size_t item) { expand(inside, item, out); });
      } else if (is_placeholder(term)) {
        const auto items = items_of(term, index);
        separate(items.size(), out, [&](std::size_t item) { append(items[item], out); });
      } else {
        out.emplace_back(term.kind, term.text, place_);
        expand(term.terms, index, out.back().terms);
      }
    }
  }

  void separate(std::size_t count, std::vector<Term>& out, const auto& add) const {
    for (std::size_t item = 0; item < count; ++item) {
      if (item != 0) out.emplace_back(Kind::mark, ",", place_);
      add(item);
    }
  }

  void append(const Terms& item, std::vector<Term>& out) {
    for (const Term& term : item) {
      printed_.insert(&term);
      // The generic terms are about to go, and to copy each region at each depth would be slow.
      out.push_back(term.kind == Kind::region ? std::move(const_cast<Term&>(term)) : Term(term));
    }
  }

  std::span<const Terms> items_of(const Term& placeholder, Index index) {
    const auto& found = generic_[placeholder];
    if (!found || (index && *index >= found->size())) return {};
    return index ? std::span(*found).subspan(*index, 1) : *found;
  }

  bool is_given(Piece piece, Index index) {
    return std::ranges::all_of(placeholders(piece, false), [&](const Term* each) {
      const auto items = items_of(*each, index);
      // An empty item is a group of no operands within `each`, and elsewhere a flag that is set.
      return !std::ranges::all_of(items, is_empty_list) && !(index && items[0].empty());
    });
  }

  std::size_t longest_list(Piece piece) {
    std::size_t longest = 0;
    for (const Term* each : placeholders(piece, true))
      longest = std::max(longest, items_of(*each, std::nullopt).size());
    return longest;
  }

  Term other_attributes(const Pattern& pattern) {
    auto others = generic_.attributes;
    others.erase("operandSegmentSizes");
    for (const Term* each : placeholders(pattern, true)) {
      const std::string_view text = each->text.substr(each->kind == Kind::symbol ? 0 : 1);
      others.erase(each->kind == Kind::value ? text.substr(text.find('.') + 1)
                                             : text.substr(0, text.find('.')));
    }
    Term dictionary{Kind::group, "{", place_};
    auto next = others.begin();
    separate(others.size(), dictionary.terms,
             [&](std::size_t) { append(next++->second, dictionary.terms); });
    return dictionary;
  }

  // The label of a first block, whose arguments the custom form has elsewhere.
  [[nodiscard]] bool has_printed(const Op& op) const {
    return op.is_label() && op.terms().has("(") && printed_.contains(&op.terms().inside("(")[0]);
  }

  GenericOp generic_;
  Place place_;
  std::set<const Term*> printed_;
};

}  // namespace

void to_custom_form(Op& op) {
  Printer printer(op);
  for (const Pattern& pattern : custom_forms(op.name)) {
    if (!printer.fits(pattern)) continue;
    op.parts = printer.print(pattern);
    return;
  }
  op.name = {op.name.data() - 1, op.name.size() + 2};
}

}  // namespace tilesim::design
