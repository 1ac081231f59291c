#include "sim/aie/binary/assembler/scanner.hpp"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace tilesim::binary {
namespace {

bool is_word_character(char each) {
  return llvm::isAlnum(each) || llvm::StringRef("_.$@").contains(each);
}

/// The byte that follows a backslash, which `text` is moved past.
char unescape(llvm::StringRef& text) {
  const bool is_hex = text.consume_front_insensitive("x");
  const llvm::StringRef digits =
      is_hex ? text.take_while(llvm::isHexDigit) : text.take_front(3).take_while(llvm::isDigit);
  if (unsigned byte = 0; !digits.getAsInteger(is_hex ? 16 : 8, byte) && byte <= UINT8_MAX) {
    text = text.drop_front(digits.size());
    return static_cast<char>(byte);
  }
  const std::size_t letter = llvm::StringRef("bfnrt\"\\").find(text.take_front());
  if (is_hex || text.empty() || letter == llvm::StringRef::npos)
    fail("this string has a bad escape");
  text = text.drop_front();
  return "\b\f\n\r\t\"\\"[letter];
}

std::string escaped(std::string_view text, bool (*is_kept)(char)) {
  std::string result;
  for (const char each : text)
    if (is_kept(each))
      result += each;
    else
      result += fmt::format("\\{:03o}", static_cast<unsigned char>(each));
  return result;
}

}  // namespace

std::string printable(std::string_view text) {
  return escaped(text, [](char each) { return llvm::isPrint(each) || !llvm::isASCII(each); });
}

std::string in_quotes(std::string_view text) {
  const auto is_kept = [](char each) { return llvm::isPrint(each) && each != '"' && each != '\\'; };
  return '"' + escaped(text, is_kept) + '"';
}

bool is_plain_name(std::string_view name) {
  return !name.empty() && name != "." && !llvm::isDigit(name[0]) &&
         std::ranges::all_of(name, is_word_character);
}

bool Scanner::take(llvm::StringRef token) {
  if (!rest_.starts_with_insensitive(token)) return false;
  skip(token.size());
  return true;
}

void Scanner::expect(llvm::StringRef token) {
  if (!take(token)) fail("expected '{}', not {}", token.str(), found());
}

llvm::StringRef Scanner::word() {
  const llvm::StringRef word = rest_.take_while(is_word_character);
  skip(word.size());
  return word;
}

std::string Scanner::name() {
  if (rest_.starts_with('"')) return string();
  const llvm::StringRef name = word();
  if (name.empty()) fail("expected a name, not {}", found());
  return name.str();
}

std::string Scanner::string() {
  if (!rest_.consume_front("\"")) fail("expected a string, not {}", found());
  std::string text;
  while (!rest_.starts_with('"')) {
    if (rest_.empty()) fail("this string is never closed");
    const char each = rest_.front();
    rest_ = rest_.drop_front();
    text += each == '\\' ? unescape(rest_) : each;
  }
  skip(1);
  return text;
}

std::string Scanner::found() const {
  if (at_statement_end()) return "the end of the statement";
  if (!llvm::isASCII(rest_.front())) return "a character that is not ASCII";
  const llvm::StringRef operand = rest_.take_front(rest_.find_first_of(",;]", 1));
  return '\'' + printable(operand.take_front(40).rtrim()) + '\'';
}

}  // namespace tilesim::binary
