#include "sim/aie/design/mlir/locations.hpp"

#include <algorithm>
#include <array>

namespace tilesim::design {
namespace {

using Kind = Term::Kind;

bool is_users_script(std::string_view file) {
  constexpr std::array libraries{"/aie/dialects/", "/aie/extras/", "/aie/helpers/",
                                 "/aie/iron/",     "/aie/utils/",  "/contextlib.py"};
  return file.ends_with(".py") && std::ranges::none_of(libraries, [&](std::string_view library) {
           return file.find(library) != std::string_view::npos;
         });
}

void set_origin(std::vector<Term>& terms, const Origin& origin) {
  for (Term& term : terms) {
    term.place.origin = origin;
    set_origin(term.terms, origin);
  }
}

}  // namespace

Locations::Locations(std::span<const Token> tokens) : tokens_(tokens) {
  for (std::size_t at = 2; at < tokens.size(); ++at) {
    const std::string_view name = tokens[at - 2].text;
    if (!starts_at(at) || !is_mark(at - 1, "=") || !name.starts_with('#')) continue;
    const Origin origin = origin_at(at);
    aliases_[name] = origin;
    at = end_of(at);
  }
}

bool Locations::is_mark(std::size_t at, std::string_view text) const {
  return at < tokens_.size() && tokens_[at].kind == Kind::mark && tokens_[at].text == text;
}

bool Locations::starts_at(std::size_t at) const {
  return is_mark(at + 1, "(") && tokens_[at].kind == Kind::word && tokens_[at].text == "loc";
}

// A location may nest as deep as Python's stack did, so its brackets are only counted.
std::size_t Locations::end_of(std::size_t at) const {
  std::size_t end = at + 2;
  for (int open = 1; open != 0; ++end) {
    if (is_mark(end, "")) reject(tokens_[at + 1].place, "this '(' is never closed");
    open += is_mark(end, "(") - is_mark(end, ")");
  }
  return end;
}

// A callee is written before its caller.
Origin Locations::origin_at(std::size_t at) const {
  for (const std::size_t end = end_of(at); at < end; ++at) {
    const auto& [kind, text, place] = tokens_[at];
    if (kind == Kind::string && is_mark(at + 1, ":") && is_users_script(text)) {
      const Token& number = tokens_[at + 2];
      const std::int64_t line = Term(number.kind, number.text, place).as_integer().value_or(0);
      if (line > 0 && line <= INT32_MAX) return {text, static_cast<unsigned>(line)};
    }
    const auto alias = kind == Kind::word ? aliases_.find(text) : aliases_.end();
    if (alias != aliases_.end() && !alias->second.file.empty()) return alias->second;
  }
  return {};
}

void set_origin(Op& op, const Origin& origin) {
  op.place.origin = origin;
  set_origin(op.parts, origin);
}

}  // namespace tilesim::design
