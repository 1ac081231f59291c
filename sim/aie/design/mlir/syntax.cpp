#include "sim/aie/design/mlir/syntax.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <charconv>

#include "sim/errors.hpp"

namespace tilesim::design {

using Kind = Term::Kind;

namespace {

// MLIR writes a backslash as two, and any other byte that it escapes as two hex digits.
std::string unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    std::uint8_t byte = text[at];
    if (byte == '\\' && at + 2 < text.size()) {
      const bool is_hex = llvm::tryGetHexFromNibbles(text[at + 1], text[at + 2], byte);
      if (!is_hex) byte = text[at + 1];
      at += is_hex ? 2 : 1;
    }
    plain += static_cast<char>(byte);
  }
  return plain;
}

// One line of a script makes many operations, so the place in the text is given too.
std::string located(const Place& place, const std::string& message) {
  std::string text = to_string(place.location()) + ": " + message;
  if (place.origin.file.empty()) return text;
  return fmt::format("{}\n{}:{}:{}: note: the MLIR that it made is here", text, place.file,
                     place.line, place.column);
}

}  // namespace

SourceLocation Place::location() const {
  if (in_binary != nullptr) return *in_binary;
  if (origin.file.empty()) return {std::string(file), line, column};
  return {unescaped(origin.file), origin.line};
}

void reject(const Place& place, const std::string& message) {
  throw BadRequest(located(place, message));
}

void refuse(const Place& place, const std::string& what) {
  exceed(place, what + " is not modelled");
}

void exceed(const Place& place, const std::string& message) {
  throw CannotBuild(located(place, message));
}

Term::Term(Kind kind, std::string_view text, const Place& place)
    : kind(kind), text(text), place(place) {}

Terms Term::inside() const { return {terms, place}; }

std::optional<std::int64_t> Term::as_integer() const {
  if (kind != Kind::word) return std::nullopt;
  if (is("true") || is("false")) return text == "true";
  const bool is_negative = text.starts_with('-');
  std::string_view digits = text.substr(is_negative ? 1 : 0);
  const bool is_hexadecimal = digits.starts_with("0x");
  if (is_hexadecimal) digits.remove_prefix(2);
  std::uint64_t value = 0;
  const auto [end, error] =
      std::from_chars(digits.begin(), digits.end(), value, is_hexadecimal ? 16 : 10);
  if (error != std::errc() || end != digits.end()) return std::nullopt;
  is_read = true;
  return static_cast<std::int64_t>(is_negative ? -value : value);
}

std::int64_t Term::integer(std::int64_t least, std::int64_t most) const {
  const auto value = as_integer();
  if (!value) reject(place, fmt::format("expected an integer, not '{}'", text));
  if (*value < least || *value > most)
    reject(place, fmt::format("{} is not from {} to {}", text, least, most));
  return *value;
}

const Term& Terms::operator[](std::size_t index) const {
  if (index >= size())
    reject(empty() ? place_ : terms_.back().place, "something is missing after this");
  return terms_[index];
}

Terms Terms::from(std::size_t index) const {
  return {terms_.subspan(std::min(index, size())), empty() ? place_ : terms_.back().place};
}

Terms Terms::before(std::string_view spelling) const {
  const auto found =
      std::ranges::find_if(terms_, [&](const Term& term) { return term.is(spelling); });
  return {{begin(), found}, place()};
}

std::vector<Terms> Terms::items(std::optional<std::size_t> count) const {
  std::vector<Terms> items;
  for (Terms rest = *this; !rest.empty(); rest = rest.after(",")) items.push_back(rest.before(","));
  if (count && items.size() != *count) {
    reject(place(), fmt::format("expected a list of {}, not of {}", *count, items.size()));
  }
  return items;
}

std::vector<const Term*> Terms::all(Kind kind) const {
  std::vector<const Term*> found;
  for (const Term& term : terms_) {
    if (term.kind == kind) found.push_back(&term);
  }
  return found;
}

const Term& Terms::first(Kind kind, std::size_t skip) const {
  constexpr std::array names{"a word",   "a string", "a %value", "a @symbol",
                             "a ^label", "a mark",   "brackets", "a region"};
  const auto found = all(kind);
  if (skip >= found.size())
    reject(place(), fmt::format("{} is missing", names[static_cast<unsigned>(kind)]));
  found[skip]->is_read = true;
  return *found[skip];
}

Terms Terms::inside(std::string_view bracket, std::size_t skip) const {
  for (const Term& term : terms_) {
    if (term.is(bracket) && skip-- == 0) return term.inside();
  }
  reject(place(), fmt::format("a '{}' is missing", bracket));
}

std::optional<Terms> Terms::find(std::string_view key) const {
  if (!has(key)) return std::nullopt;
  const Terms rest = after(key).before(",");
  return rest.from(!rest.empty() && rest[0].is("=") ? 1 : 0);
}

Terms Terms::at(std::string_view key) const {
  if (const auto found = find(key)) return *found;
  reject(place(), fmt::format("'{}' is missing", key));
}

void Terms::skip() const {
  for (const Term& term : terms_) {
    term.is_read = true;
    term.inside().skip();
    for (const Op& op : term.ops) op.terms().skip();
  }
}

const std::string& Op::result(std::size_t index) const {
  static const std::string unnamed;
  return index < results.size() ? results[index] : unnamed;
}

std::span<const Op> Op::region(std::size_t index) const {
  if (index >= terms().all(Kind::region).size()) return {};
  return terms().first(Kind::region, index).ops;
}

std::optional<Terms> Op::attribute(std::string_view key) const {
  for (const Term& term : parts) {
    if (!term.is("{")) continue;
    for (const Terms& item : term.inside().items()) {
      if (item[0].text != key) continue;
      item[0].is_read = true;
      return item.from(2);
    }
  }
  return std::nullopt;
}

Terms Op::required(std::string_view key) const {
  if (const auto found = attribute(key)) return *found;
  reject(place, fmt::format("'{}' needs the attribute '{}'", name, key));
}

std::optional<std::int64_t> Op::number(std::string_view key, std::int64_t most) const {
  const auto found = attribute(key);
  return found ? std::optional((*found)[0].integer(0, most)) : std::nullopt;
}

bool Op::flag(std::string_view key, bool otherwise) const {
  const auto found = attribute(key);
  return found ? found->empty() || (*found)[0].integer() != 0 : otherwise;
}

void Op::refuse() const { design::refuse(place, fmt::format("'{}', in this place,", name)); }

}  // namespace tilesim::design
