#include "isa/aie/encoding/bundle.hpp"

#include <algorithm>
#include <bit>
#include <functional>

namespace tilesim::aie::encoding {

std::vector<std::uint8_t> Bundle::encode() const {
  BundleBits bits = format->opcode;
  for (const Instruction& instruction : instructions())
    bits |= BundleBits{instruction.word} << format->position[index(instruction.form->slot)];
  const auto bytes = std::bit_cast<std::array<std::uint8_t, longest_bundle>>(bits);
  return {bytes.begin(), bytes.begin() + format->bytes};
}

std::string to_text(const Instruction& instruction, std::string_view symbol) {
  const Form& form = *instruction.form;
  std::string text = form.mnemonic;
  for (unsigned i = 0; i < form.operands.size(); ++i) {
    text += form.punctuation[i];
    if (form.operands[i].registers)
      text += instruction.reg(i).name;
    else if (form.slot == Slot::lng && !symbol.empty())
      text += symbol;
    else
      text += std::to_string(instruction.number(i));
  }
  return text += form.punctuation.back();
}

std::string to_text(const Bundle& bundle, std::string_view symbol) {
  SlotContents highest_first = bundle.slots;
  std::ranges::sort(highest_first, std::greater(), [&](const Instruction& each) {
    return each.form ? bundle.format->position[index(each.form->slot)] : 0;
  });
  std::string text;
  for (const Instruction& instruction : highest_first) {
    if (!instruction.form) break;
    if (!text.empty()) text += "; ";
    text += to_text(instruction, symbol);
  }
  return text;
}

}  // namespace tilesim::aie::encoding
