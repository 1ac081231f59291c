// Tables pick instructions by their outline: their text in lower case, with no addressing mode in
// the mnemonic and no number in the operands. `vlda.2d wl3, [p0], d1` has "vlda wl, [p], d".
#pragma once

#include <string>
#include <string_view>

#include "isa/aie/encoding/bundle.hpp"

namespace tilesim::aie::encoding {

class Outline {
 public:
  explicit Outline(const Instruction& instruction);

  /// Patterns lie between bars, and have the shell's `*` and `?`. One with no blank is held against
  /// the mnemonic alone: "vlda am*|vlda.conv.*".
  [[nodiscard]] bool matches(std::string_view patterns) const;

 private:
  std::string mnemonic_, whole_;
};

}  // namespace tilesim::aie::encoding
