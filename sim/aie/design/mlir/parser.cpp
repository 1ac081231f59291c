#include "sim/aie/design/mlir/parser.hpp"

#include <fmt/format.h>

#include <cctype>
#include <map>
#include <utility>

#include "sim/aie/design/mlir/generic_form.hpp"
#include "sim/aie/design/mlir/lexer.hpp"
#include "sim/aie/design/mlir/locations.hpp"
#include "sim/aie/design/mlir/spellings.hpp"

namespace tilesim::design {
namespace {

using Kind = Term::Kind;

constexpr std::string_view openers = "([{<", closers = ")]}>";

bool may_be_alias(const Token& token) {
  return token.kind == Kind::word && token.text.find_first_of("#!") == 0;
}

class Parser {
 public:
  explicit Parser(std::vector<Token> tokens) : tokens_(std::move(tokens)), locations_(tokens_) {}

  std::vector<Op> file() {
    std::vector<Op> all = ops(0);
    if (!is_mark(at_, ""))
      reject(token(at_).place, fmt::format("this '{}' closes nothing", token(at_).text));
    return all;
  }

  std::vector<Term> terms() {
    std::vector<Term> all;
    while (!at_closer()) add_term(all, 0);
    return all;
  }

 private:
  [[nodiscard]] const Token& token(std::size_t at) const {
    return tokens_[std::min(at, tokens_.size() - 1)];
  }
  [[nodiscard]] bool is_mark(std::size_t at, std::string_view text) const {
    return token(at).kind == Kind::mark && token(at).text == text;
  }
  // The end of the file counts too.
  [[nodiscard]] bool at_closer() const {
    return token(at_).kind == Kind::mark && closers.find(token(at_).text) != std::string_view::npos;
  }

  [[nodiscard]] bool names_op(std::size_t at) const {
    const auto& [kind, text, place] = token(at);
    if (kind == Kind::string)
      return text.find('.') != std::string_view::npos && is_mark(at + 1, "(");
    if (kind != Kind::word || is_mark(at + 1, "=") || is_mark(at + 1, ",")) return false;
    return text == "module" || text == "return" || text == "call" ||
           (std::isalpha(static_cast<unsigned char>(text[0])) != 0 &&
            text.find('.') != std::string_view::npos);
  }

  [[nodiscard]] bool starts_op(std::size_t at, unsigned depth) const {
    const Token& first = token(at);
    if (first.kind == Kind::label)
      return is_mark(at + 1, ":") || (is_mark(at + 1, "(") && is_header(at));
    if (may_be_alias(first)) return depth == 0 && is_mark(at + 1, "=");
    for (unsigned count = 0; token(at).kind == Kind::value && count < max_results; ++count) {
      at += is_mark(at + 1, ":") ? 3 : 1;
      if (is_mark(at, "=")) return names_op(at + 1);
      if (!is_mark(at, ",") || token(at + 1).kind != Kind::value) return false;
      ++at;
    }
    return names_op(at);
  }

  // A branch's target has arguments too, but no colon after them.
  [[nodiscard]] bool is_header(std::size_t at) const {
    at += 2;
    for (int open = 1; open != 0 && !is_mark(at, "") && token(at).kind != Kind::label; ++at)
      open += is_mark(at, "(") - is_mark(at, ")");
    return is_mark(at, ":");
  }

  std::vector<Op> ops(unsigned depth) {
    std::vector<Op> all;
    while (!at_closer()) {
      if (!starts_op(at_, depth))
        reject(token(at_).place, fmt::format("expected an operation, not '{}'", token(at_).text));
      if (may_be_alias(token(at_))) {
        define_alias(depth);
      } else {
        all.push_back(op(depth));
      }
    }
    return all;
  }

  void define_alias(unsigned depth) {
    const std::size_t first = at_ + 2;
    const std::string_view name = op(depth).name;
    aliases_[name] = {first, at_};
  }

  // Its definition is parsed again, so that the limits on size and depth hold for what it gives.
  void expand_alias(std::vector<Term>& terms, unsigned depth) {
    const Token& name = token(at_);
    const auto [first, end] = aliases_.at(name.text);
    expanded_tokens_ += end - first;
    if (tokens_.size() + expanded_tokens_ > max_tokens)
      reject(name.place, fmt::format("with its aliases, a design may have {} tokens", max_tokens));
    if (depth == max_nesting)
      reject(name.place, fmt::format("aliases may nest {} deep", max_nesting));
    const std::size_t next = std::exchange(at_, first) + 1;
    while (at_ < end) add_term(terms, depth + 1);
    at_ = next;
  }

  Op op(unsigned depth) {
    Op op;
    while (token(at_).kind == Kind::value) {
      const std::string name(token(at_++).text);
      if (is_mark(at_, ":")) {
        const Token& count = token(at_ + 1);
        const auto last = Term{count.kind, count.text, count.place}.integer(
            1, max_results - std::ssize(op.results));
        for (int index = 0; index < last; ++index)
          op.results.push_back(index == 0 ? name : fmt::format("{}#{}", name, index));
        at_ += 2;
      } else {
        op.results.push_back(name);
      }
      ++at_;
    }
    const Token& name = token(at_++);
    if (std::ssize(op.results) > max_results)
      reject(name.place, fmt::format("an operation may have {} results", max_results));
    op.name = name.text;
    op.place = name.place;
    Origin origin;
    while (!at_closer() && !starts_op(at_, depth)) {
      if (locations_.starts_at(at_)) origin = locations_.origin_at(at_);
      add_term(op.parts, depth);
    }
    if (name.kind == Kind::string) to_custom_form(op);
    respell(op);
    if (!origin.file.empty()) set_origin(op, origin);
    return op;
  }

  void add_term(std::vector<Term>& terms, unsigned depth) {
    const Token& first = token(at_);
    if (locations_.starts_at(at_)) {
      at_ = locations_.end_of(at_);
    } else if (may_be_alias(first) && aliases_.contains(first.text)) {
      expand_alias(terms, depth);
    } else {
      terms.push_back(term(depth));
    }
  }

  // `{aie.end}` is a region, and `{aie.fixed}` a dialect's attribute.
  [[nodiscard]] bool starts_region(std::size_t at) const {
    if (is_mark(at, "}")) return true;
    const std::string_view name = token(at).text;
    return starts_op(at, 1) && (!is_mark(at + 1, "}") || name.ends_with(".end") ||
                                name.ends_with(".yield") || name.ends_with("return"));
  }

  Term term(unsigned depth) {
    const bool follows_keyword = token(at_ - 1).text == "attributes";
    const Token& first = token(at_++);
    Term result{first.kind, first.text, first.place};
    const std::size_t bracket = openers.find(first.text);
    if (first.kind != Kind::mark || bracket == std::string_view::npos) return result;
    if (depth == max_nesting)
      reject(first.place, fmt::format("brackets may nest {} deep", max_nesting));

    const bool is_region = first.text == "{" && !follows_keyword && starts_region(at_);
    result.kind = is_region ? Kind::region : Kind::group;
    if (is_region) result.ops = ops(depth + 1);
    while (!at_closer()) add_term(result.terms, depth + 1);
    if (is_mark(at_, "")) reject(first.place, fmt::format("this '{}' is never closed", first.text));
    if (token(at_).text[0] != closers[bracket]) {
      reject(token(at_).place, fmt::format("expected '{}', to close the '{}' of line {}",
                                           closers[bracket], first.text, first.place.line));
    }
    ++at_;
    return result;
  }

  std::vector<Token> tokens_;
  Locations locations_;
  std::map<std::string_view, std::pair<std::size_t, std::size_t>> aliases_;  // Ranges of tokens.
  std::size_t at_ = 0, expanded_tokens_ = 0;
};

}  // namespace

std::vector<Op> parse(std::string_view text, std::string_view file) {
  return Parser(tokenise(text, file)).file();
}

std::vector<Term> parse_terms(std::string_view text) { return Parser(tokenise(text, "")).terms(); }

}  // namespace tilesim::design
