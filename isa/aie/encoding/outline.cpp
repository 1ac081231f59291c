#include "isa/aie/encoding/outline.hpp"

#include <fnmatch.h>

#include <cctype>

namespace tilesim::aie::encoding {

Outline::Outline(const Instruction& instruction) : mnemonic_(instruction.form->mnemonic) {
  const std::string operands = to_text(instruction).substr(mnemonic_.size());
  for (const char* mode : {".2d", ".3d"}) {
    if (const std::size_t at = mnemonic_.find(mode); at != std::string::npos)
      mnemonic_.erase(at, 3);
  }
  whole_ = mnemonic_;
  for (const unsigned char each : operands) {
    if (std::isdigit(each) == 0 && each != '-') whole_ += static_cast<char>(std::tolower(each));
  }
}

bool Outline::matches(std::string_view patterns) const {
  const std::size_t bar = patterns.find('|');
  const std::string first(patterns.substr(0, bar));
  const std::string& text = first.find(' ') == std::string::npos ? mnemonic_ : whole_;
  return fnmatch(first.c_str(), text.c_str(), 0) == 0 ||
         (bar != std::string_view::npos && matches(patterns.substr(bar + 1)));
}

}  // namespace tilesim::aie::encoding
