#include "isa/aie/encoding/expand.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <string>

#include "isa/aie/encoding/row_text.hpp"

namespace tilesim::aie::encoding {
namespace {

/// A family with some of its choices made.
struct Draft {
  std::string syntax, bits;
  std::vector<const Option*> options;

  [[nodiscard]] bool asks(char letter) const {
    return bits.find(letter) != bits.npos || syntax.find({'<', letter}) != syntax.npos;
  }
};

std::string without_blanks(std::string_view bits) {
  std::string packed(bits);
  std::erase(packed, ' ');
  return packed;
}

Draft choose(Draft draft, char letter, const Option& option) {
  const std::string bits = without_blanks(option.bits);
  require(std::ranges::count(draft.bits, letter) == std::ssize(bits),
          "an option has another number of bits", draft.syntax);
  for (auto next = bits.begin(); char& place : draft.bits)
    if (place == letter) place = *next++;

  const std::vector<std::string_view> columns = split(option.text, '|');
  for (std::size_t open; (open = draft.syntax.find({'<', letter})) != draft.syntax.npos;) {
    const std::string use = draft.syntax.substr(open, draft.syntax.find('>', open) + 1 - open);
    const unsigned column = number_or(1, use.substr(2));
    require(column <= columns.size(), "an option lacks a column", draft.syntax);
    std::string text(columns[column - 1]);
    const std::size_t argument = use.find('(') + 1;
    for (std::size_t at; argument != 0 && (at = text.find('$')) != text.npos;)
      text.replace(at, 1, use, argument, use.find(')') - argument);
    draft.syntax.replace(open, use.size(), text);
  }
  draft.options.push_back(&option);
  return draft;
}

std::optional<Immediate> read_immediate(std::string_view type, unsigned width) {
  const std::string_view kind = type.substr(0, type.find('*'));
  const std::int64_t scale = kind == type ? 1 : number_or(1, type.substr(kind.size() + 1));
  const std::int64_t span = scale << width;
  if (kind == "int") return Immediate{-span / 2, span / 2 - scale, scale};
  if (kind == "uint") return Immediate{0, span - scale, scale};
  if (kind == "neg") return Immediate{-span, -scale, scale};
  if (kind == "word") return Immediate{-span / 2, span - 1};
  if (kind == "code") return Immediate{.highest = span - 1, .is_code_address = true};
  if (const int only = number_or(-1, type); only >= 0) return Immediate{only, only};
  return std::nullopt;
}

/// From the text between its braces.
Operand read_operand(std::string_view text, const Draft& draft, const RegisterSet& registers) {
  const std::size_t access = text.find_first_of(":=+");
  require(access <= 1, "an operand has no access", draft.syntax);
  const std::string_view type = text.substr(access + 1);
  Operand operand;
  operand.field = access == 0 ? 0 : marked(draft.bits, text[0]);
  require(access == 0 || operand.field != 0, "an operand has no bits", draft.syntax);
  operand.read = text[access] != '=';
  operand.written = text[access] != ':';

  const unsigned width = std::popcount(operand.field);
  if (const std::optional<Immediate> immediate = read_immediate(type, width)) {
    operand.immediate = *immediate;
    return operand;
  }
  operand.registers = access == 0 ? registers.only(type) : registers.find_class(type);
  require(operand.registers && operand.registers->size() == std::size_t{1} << width,
          "no class has an operand's name and width", draft.syntax);
  return operand;
}

/// How an operand that follows the pointer moves it, if it does.
std::optional<Addressing> addressing_by(const Operand& modifier, const Operand& pointer) {
  const Addressing linear = pointer.written ? Addressing::post_modify : Addressing::offset;
  if (!modifier.registers) return linear;
  const auto is_register = [](const MachineRegister* each) { return each != nullptr; };
  switch ((*std::ranges::find_if(*modifier.registers, is_register))->file) {
    case File::modifier:
    case File::stride: return linear;
    case File::descriptor_2d: return Addressing::post_2d;
    case File::descriptor_3d: return Addressing::post_3d;
    default: return std::nullopt;
  }
}

Address address_of(const Form& form) {
  const auto bracket = std::ranges::find_if(
      form.punctuation, [](const std::string& text) { return text.ends_with(" ["); });
  if (bracket == form.punctuation.end()) return {};
  const auto pointer = static_cast<std::uint8_t>(bracket - form.punctuation.begin());
  for (unsigned next = pointer + 1; next < form.operands.size(); ++next)
    if (const auto mode = addressing_by(form.operands[next], form.operands[pointer]))
      return {*mode, pointer, static_cast<std::uint8_t>(next)};
  return {Addressing::pointer, pointer};
}

Form read_form(Draft draft, const SlotRow& slot, const RegisterSet& registers) {
  require(draft.bits.size() == slot.bits, "the bits do not fill the slot", draft.syntax);
  require(draft.syntax.find_first_of("<$") == draft.syntax.npos, "a choice is open", draft.syntax);
  Form form;
  form.slot = slot.slot;
  form.opcode = marked(draft.bits, '1');
  form.fixed = form.opcode | marked(draft.bits, '0');
  form.mnemonic = draft.syntax.substr(0, draft.syntax.find(' '));

  Word explained = form.fixed | marked(draft.bits, '-');
  std::string_view rest = std::string_view(draft.syntax).substr(form.mnemonic.size());
  for (std::size_t open; (open = rest.find('{')) != rest.npos;) {
    const std::size_t close = rest.find('}');
    form.punctuation.emplace_back(rest.substr(0, open));
    form.operands.push_back(
        read_operand(rest.substr(open + 1, close - open - 1), draft, registers));
    explained |= form.operands.back().field;
    rest.remove_prefix(close + 1);
  }
  form.punctuation.emplace_back(rest);
  require(explained + 1 == Word{1} << slot.bits, "a field has no operand", draft.syntax);
  form.address = address_of(form);
  form.options = std::move(draft.options);
  return form;
}

}  // namespace

void expand(const Family& family, const SlotRow& slot, const RegisterSet& registers,
            std::vector<Form>& forms) {
  std::vector<Draft> drafts{{std::string(family.syntax), without_blanks(family.bits), {}}};
  for (const Choice& choice : family.choices) {
    std::vector<Draft> chosen;
    for (Draft& draft : drafts)
      if (draft.asks(choice.letter))
        for (const Option& option : choice.options)
          chosen.push_back(choose(draft, choice.letter, option));
      else
        chosen.emplace_back(std::move(draft)).options.push_back(nullptr);
    drafts = std::move(chosen);
  }
  for (Draft& draft : drafts)
    forms.emplace_back(read_form(std::move(draft), slot, registers)).family = &family;
}

}  // namespace tilesim::aie::encoding
