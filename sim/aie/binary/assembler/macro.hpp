#pragma once

#include <string>
#include <vector>

#include "sim/aie/binary/assembler/lines.hpp"
#include "sim/aie/binary/assembler/scanner.hpp"

namespace tilesim::binary {

class Macro {
 public:
  /// Reads its parameters from the rest of the .macro line, and takes its body from `lines`.
  Macro(Scanner& heading, Lines& lines);

  /// Its body, with the arguments on the rest of the line put in, and `serial` for each \@.
  [[nodiscard]] Block expand(Scanner& call, unsigned serial) const;

 private:
  std::vector<std::string> parameters_, defaults_;
  Block body_;
};

}  // namespace tilesim::binary
