// Reading one line of assembly.
#pragma once

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <string_view>

#include "sim/errors.hpp"

namespace tilesim::binary {

/// `assemble` puts the file and line before the message.
template <class... Values>
[[noreturn]] void fail(fmt::format_string<Values...> message, Values&&... values) {
  throw CannotBuild(fmt::format(message, std::forward<Values>(values)...));
}

/// With an escape for each byte that could upset a terminal.
std::string printable(std::string_view text);
/// As a string of assembly.
std::string in_quotes(std::string_view text);
/// Whether a symbol can be named without quotes.
bool is_plain_name(std::string_view name);

/// A cursor that passes over blanks, and matches in either letter case.
class Scanner {
 public:
  explicit Scanner(llvm::StringRef line) : rest_(line.ltrim()) {}

  [[nodiscard]] llvm::StringRef rest() const { return rest_; }
  [[nodiscard]] bool at_statement_end() const { return rest_.empty() || rest_.front() == ';'; }
  void skip(std::size_t count) { rest_ = rest_.substr(count).ltrim(); }
  void skip_line() { rest_ = {}; }

  bool take(llvm::StringRef token);
  void expect(llvm::StringRef token);
  /// A run of the characters that names and numbers have. It may be empty.
  llvm::StringRef word();
  /// A word or a string.
  std::string name();
  std::string string();

  /// For a message: what stands here, up to the end of its operand.
  [[nodiscard]] std::string found() const;

 private:
  llvm::StringRef rest_;
};

}  // namespace tilesim::binary
