#include "sim/aie/binary/assembler/macro.hpp"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace tilesim::binary {
namespace {

constexpr std::size_t most_parameters = 64;

/// The text up to a comma that lies in no brackets.
std::string take_argument(Scanner& line) {
  int depth = 0;
  const llvm::StringRef argument = line.rest().take_until([&](char each) {
    depth += (each == '(' || each == '[') - (each == ')' || each == ']');
    return each == ';' || (each == ',' && depth == 0);
  });
  line.skip(argument.size());
  return argument.rtrim().str();
}

}  // namespace

Macro::Macro(Scanner& heading, Lines& lines) {
  heading.take(",");
  while (!heading.at_statement_end()) {
    if (parameters_.size() == most_parameters)
      fail("a macro has at most {} parameters", most_parameters);
    parameters_.push_back(heading.name());
    defaults_.push_back(heading.take("=") ? take_argument(heading) : "");
    heading.take(",");
  }
  body_ = lines.take_block(".endm");
}

Block Macro::expand(Scanner& call, unsigned serial) const {
  std::vector<std::string> given;
  for (; !call.at_statement_end() && given.size() < parameters_.size(); call.take(","))
    given.push_back(take_argument(call));
  if (!call.rest().empty()) fail("expected the end of the macro's line, not {}", call.found());
  given.resize(parameters_.size());

  Block block;
  std::size_t bytes = 0;
  for (const Line& line : body_) {
    std::string text;
    for (llvm::StringRef rest = line.text; !rest.empty();) {
      const llvm::StringRef name =
          rest.starts_with('\\')
              ? rest.drop_front().take_while([](char c) { return llvm::isAlnum(c) || c == '_'; })
              : "";
      const std::size_t parameter =
          name.empty() ? given.size() : std::ranges::find(parameters_, name) - parameters_.begin();
      if (parameter < given.size()) {
        text += given[parameter].empty() ? defaults_[parameter] : given[parameter];
        rest = rest.drop_front(1 + name.size());
      } else if (rest.consume_front("\\@")) {
        text += std::to_string(serial);
      } else if (!rest.consume_front("\\()")) {
        text += rest.front();
        rest = rest.drop_front();
      }
      if (bytes + text.size() > Lines::most_expanded_bytes) fail("this macro makes too much text");
    }
    bytes += text.size();
    block.push_back({std::move(text), line.number});
  }
  return block;
}

}  // namespace tilesim::binary
