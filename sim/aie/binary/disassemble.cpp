#include "sim/aie/binary/disassemble.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "isa/aie/encoding/instruction_set.hpp"
#include "sim/aie/binary/assembler/scanner.hpp"

namespace tilesim::binary {
namespace {

using aie::encoding::Bundle;
using aie::encoding::Instruction;
using aie::encoding::Slot;

/// A lower number in a movxm is more likely a constant than an address.
constexpr std::int64_t first_data_address = 0x40000;

using SymbolsByAddress = std::multimap<std::uint32_t, const Symbol*>;

class Disassembler {
 public:
  explicit Disassembler(const Object& object)
      : object_(object),
        set_(aie::encoding::instruction_set(object.architecture)),
        labels_(object.sections.size()),
        functions_(object.sections.size()) {
    for (const Symbol& symbol : object.symbols) {
      if (!symbol.is_defined || symbol.kind == Symbol::Kind::section || symbol.name.empty())
        continue;
      const bool is_code =
          symbol.section && object.sections[*symbol.section].kind == Section::Kind::code;
      const bool is_function = is_code && symbol.kind == Symbol::Kind::function;
      if (is_code) labels_[*symbol.section].emplace(symbol.value, &symbol);
      if (is_function) functions_[*symbol.section].emplace(symbol.value, &symbol);
      if (object.entry && (is_code || symbol.value >= first_data_address))
        if (const Symbol*& best = targets_[symbol.value]; !best || is_function) best = &symbol;
    }
  }

  /// The bundle at `offset`, which ends no later than the next function or its section.
  [[nodiscard]] ListedBundle list(unsigned section_number, std::uint32_t offset) const {
    const Section& section = object_.sections[section_number];
    ListedBundle listed;
    listed.section = &section;
    listed.address = section.address + offset;

    std::uint32_t length = std::min(set_.length(section.bytes[offset]), section.size - offset);
    const SymbolsByAddress& functions = functions_[section_number];
    if (const auto next = functions.upper_bound(listed.address); next != functions.end())
      length = std::min(length, next->first - listed.address);
    listed.bytes = std::span(section.bytes).subspan(offset, length);

    for (auto [label, end] = labels_[section_number].equal_range(listed.address); label != end;)
      listed.labels.push_back(label++->second);
    const auto first_from = [&](std::uint32_t at) {
      return std::ranges::lower_bound(section.relocations, at, {}, &Relocation::offset);
    };
    listed.relocations = {first_from(offset), first_from(offset + length)};

    if (const std::optional<Bundle> bundle = set_.decode(listed.bytes)) {
      std::string operand;
      if (listed.relocations.size() == 1 && listed.relocations[0].offset == offset)
        operand =
            spelling(object_.symbols[listed.relocations[0].symbol], listed.relocations[0].addend);
      listed.text = to_text(*bundle, operand);
      listed.refers_to = target_of((*bundle)[Slot::lng]);
    }
    return listed;
  }

 private:
  [[nodiscard]] const Symbol* target_of(const Instruction& instruction) const {
    if (!instruction.form || instruction.form->operands.empty()) return nullptr;
    const aie::encoding::Operand& last = instruction.form->operands.back();
    if (last.registers) return nullptr;
    const std::int64_t address = last.number_in(instruction.word);
    if (!last.immediate.is_code_address && address < first_data_address) return nullptr;
    const auto found = targets_.find(address);
    return found == targets_.end() ? nullptr : found->second;
  }

  const Object& object_;
  const aie::encoding::InstructionSet& set_;
  std::vector<SymbolsByAddress> labels_, functions_;  ///< Of each section.
  std::map<std::uint32_t, const Symbol*> targets_;
};

}  // namespace

std::vector<ListedBundle> disassemble(const Object& object) {
  const Disassembler disassembler(object);
  std::vector<ListedBundle> listing;
  for (unsigned number = 0; number < object.sections.size(); ++number) {
    const Section& section = object.sections[number];
    if (section.kind != Section::Kind::code) continue;
    for (std::uint32_t offset = 0; offset < section.size; offset += listing.back().bytes.size())
      listing.push_back(disassembler.list(number, offset));
  }
  return listing;
}

std::string spelling(const Symbol& symbol, std::int32_t addend) {
  const std::string name = is_plain_name(symbol.name) ? symbol.name : in_quotes(symbol.name);
  return addend == 0 ? name : fmt::format("({}{:+})", name, addend);
}

}  // namespace tilesim::binary
