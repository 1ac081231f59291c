#include "sim/aie/design/mlir/lexer.hpp"

#include <fmt/format.h>

#include <cctype>

#include "sim/aie/design/mlir/parser.hpp"

namespace tilesim::design {
namespace {

using Kind = Term::Kind;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_in(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }
bool is_in_word(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || is_in(c, "_.$?");
}

class Lexer {
 public:
  Lexer(std::string_view text, std::string_view file) : text_(text), file_(file) {
    if (text.starts_with("\xEF\xBB\xBF")) line_start_ = at_ = 3;
  }

  Token next() {
    skip_blanks();
    const Place place = here();
    const std::size_t start = at_;
    const auto token = [&](Kind kind, unsigned skip = 0) {
      return Token{kind, text_.substr(start + skip, at_ - start - skip), place};
    };
    if (at_ == text_.size()) return token(Kind::mark);
    const char first = text_[at_++];
    if (first == '"') return {Kind::string, quoted(place), place};
    if (first == '@' && peek() == '"') return ++at_, Token{Kind::symbol, quoted(place), place};
    if (is_in(first, "%@^")) {
      while (is_in_word(peek()) || peek() == '#' || (peek() == '-' && peek(1) != '>')) ++at_;
      if (at_ == start + 1) reject(place, fmt::format("a name must follow '{}'", first));
      if (first != '%') return first == '@' ? token(Kind::symbol, 1) : token(Kind::label);
      // `%pair#0` and `%pair` are one value.
      Token value = token(Kind::value);
      if (value.text.ends_with("#0")) value.text.remove_suffix(2);
      return value;
    }
    const bool is_number = is_digit(first) || (first == '-' && is_digit(peek()));
    if (is_number || is_in_word(first) || is_in(first, "#!")) {
      while (is_in_word(peek()) ||
             (is_number && is_in(peek(), "+-") && is_in(text_[at_ - 1], "eE")))
        ++at_;
      return token(Kind::word);
    }
    if (finish_mark(first)) return token(Kind::mark);
    reject(place, fmt::format("the byte {:#04x} has no meaning here; is this MLIR text, in UTF-8?",
                              static_cast<unsigned char>(first)));
  }

 private:
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }

  [[nodiscard]] Place here() const {
    return {file_, line_, static_cast<unsigned>(at_ - line_start_ + 1)};
  }
  [[nodiscard]] bool is_at(std::string_view text) const {
    return text_.substr(at_).starts_with(text);
  }

  void advance() {
    const bool ends_line = peek() == '\n' || (peek() == '\r' && peek(1) != '\n');
    ++at_;
    if (ends_line) ++line_, line_start_ = at_;
  }

  void skip_blanks() {
    while (true) {
      if (is_in(peek(), " \t\r\n")) {
        advance();
      } else if (is_at("//")) {
        at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
      } else if (is_at("{-#")) {
        skip_metadata();
      } else {
        return;
      }
    }
  }

  // It holds blobs, and the pipeline of a crash reproducer.
  void skip_metadata() {
    const std::size_t end = text_.find("#-}", at_);
    if (end == std::string_view::npos) reject(here(), "this '{-#' is never closed");
    while (at_ < end + 3) advance();
  }

  // False if no mark starts with that byte.
  bool finish_mark(char first) {
    const bool compares = is_in(first, "<>=") && peek() == '=' && open_.ends_with("<(");
    if (compares || (first == '-' && peek() == '>')) {
      ++at_;
    } else if (is_in(first, "([{<")) {
      open_ += first;
    } else if (is_in(first, ")]}>")) {
      if (!open_.empty()) open_.pop_back();
    } else if (!is_in(first, ",:=+-*")) {
      // A dialect may spell its own attributes and types as it likes.
      return open_.ends_with('<') && std::ispunct(static_cast<unsigned char>(first)) != 0;
    }
    return true;
  }

  std::string_view quoted(const Place& place) {
    const std::size_t start = at_;
    for (; peek() != '"'; at_ += peek() == '\\' ? 2 : 1) {
      if (at_ >= text_.size() || is_in(peek(), "\r\n"))
        reject(place, "this string is never closed");
    }
    return text_.substr(start, at_++ - start);
  }

  std::string_view text_, file_;
  std::string open_;  // The brackets that have yet to close.
  std::size_t at_ = 0, line_start_ = 0;
  unsigned line_ = 1;
};

}  // namespace

std::vector<Token> tokenise(std::string_view text, std::string_view file) {
  Lexer lexer(text, file);
  std::vector<Token> tokens;
  do {
    tokens.push_back(lexer.next());
    if (tokens.size() > max_tokens)
      reject(tokens.back().place, fmt::format("a design may have {} tokens", max_tokens));
  } while (tokens.back().kind != Kind::mark || !tokens.back().text.empty());
  return tokens;
}

}  // namespace tilesim::design
