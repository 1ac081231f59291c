#include "isa/aie/encoding/instruction_set.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "isa/aie/encoding/expand.hpp"
#include "isa/aie/encoding/notation.hpp"
#include "isa/aie/encoding/row_text.hpp"

namespace tilesim::aie::encoding {
namespace {

Format read_format(std::string_view row, std::span<const SlotRow> slots) {
  Format format;
  unsigned position = 0;
  const std::vector<std::string_view> pieces = split(row, ' ');
  for (const std::string_view piece : pieces | std::views::reverse) {
    const auto slot =
        std::ranges::find(slots, piece, [](const SlotRow& each) { return name(each.slot); });
    if (slot != slots.end()) {
      format.slots |= bit(slot->slot);
      format.position[index(slot->slot)] = position;
      position += slot->bits;
    } else {
      require(piece.find_first_not_of("01-") == piece.npos, "no such slot", row);
      format.fixed |= BundleBits{marked(piece, '0') | marked(piece, '1')} << position;
      format.opcode |= BundleBits{marked(piece, '1')} << position;
      position += piece.size();
    }
  }
  require(position % 16 == 0, "the format is not a whole number of halfwords", row);
  format.bytes = position / 8;
  return format;
}

template <class Row>
void list_under_lowest_byte(const Row& row, std::array<std::vector<const Row*>, 256>& candidates) {
  for (unsigned byte = 0; byte < candidates.size(); ++byte)
    if (static_cast<std::uint8_t>((byte ^ row.opcode) & row.fixed) == 0)
      candidates[byte].push_back(&row);
}

}  // namespace

InstructionSet::InstructionSet(const Table& table) : registers_(table) {
  for (const SlotRow& slot : table.slots)
    for (const Family& family : slot.families) expand(family, slot, registers_, forms_);
  for (const Form& form : forms_) list_under_lowest_byte(form, slots_[index(form.slot)].candidates);
  for (const SlotRow& row : table.slots) {
    const auto nop = std::ranges::find(forms_, row.nop, &Form::mnemonic);
    require(nop != forms_.end(), "no such form", row.nop);
    slots_[index(row.slot)].bits = row.bits;
    slots_[index(row.slot)].nop = {&*nop, nop->opcode};
  }

  formats_.reserve(table.formats.size());
  for (const std::string_view row : table.formats)
    formats_.push_back(read_format(row, table.slots));
  require(std::ranges::is_sorted(formats_, {}, &Format::bytes), "out of order", "the formats");
  for (const Format& format : formats_) list_under_lowest_byte(format, format_candidates_);
  for (unsigned byte = 0; byte < format_candidates_.size(); ++byte)
    for (const Format* format : format_candidates_[byte]) lengths_[byte % 16] = format->bytes;
}

std::optional<Instruction> InstructionSet::decode(Slot slot, Word word) const {
  for (const Form* form : slots_[index(slot)].candidates[word % 256])
    if ((word & form->fixed) == form->opcode && form->matches(word)) return Instruction{form, word};
  return std::nullopt;
}

std::optional<Bundle> InstructionSet::decode(std::span<const std::uint8_t> code) const {
  if (code.empty() || code.size() < length(code[0])) return std::nullopt;
  BundleBits bits = 0;
  std::memcpy(&bits, code.data(), length(code[0]));
  const auto& candidates = format_candidates_[code[0]];
  const auto format = std::ranges::find_if(
      candidates, [&](const Format* each) { return (bits & each->fixed) == each->opcode; });
  if (format == candidates.end()) return std::nullopt;

  Bundle bundle{*format};
  for (unsigned left = bundle.format->slots; left != 0; left &= left - 1) {
    const unsigned slot = std::countr_zero(left);
    const Word ones = (Word{1} << slots_[slot].bits) - 1;
    const auto instruction =
        decode(static_cast<Slot>(slot), bits >> bundle.format->position[slot] & ones);
    if (!instruction) return std::nullopt;
    bundle.slots[slot] = *instruction;
  }
  return bundle;
}

std::optional<Bundle> InstructionSet::pack(const SlotContents& contents, unsigned min_bytes) const {
  Bundle bundle{nullptr, contents};
  SlotSet used = 0;
  for (const Instruction& instruction : bundle.instructions()) used |= bit(instruction.form->slot);

  for (const Format& format : formats_) {
    if (format.bytes < min_bytes || (format.slots & used) != used) continue;
    if (bundle.format && bundle.format->bytes < format.bytes) break;
    if (!bundle.format || format.slots == used) bundle.format = &format;
  }
  if (!bundle.format) return std::nullopt;
  for (unsigned slot = 0; slot < slot_count; ++slot)
    if ((bundle.format->slots & ~used) >> slot & 1) bundle.slots[slot] = slots_[slot].nop;
  return bundle;
}

const InstructionSet& instruction_set(Architecture architecture) {
  if (architecture == Architecture::aie2) {
    static const InstructionSet aie2(aie2_table);
    return aie2;
  }
  static const InstructionSet aie2p(aie2p_table);
  return aie2p;
}

}  // namespace tilesim::aie::encoding
