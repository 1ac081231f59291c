#include "isa/aie/encoding/form.hpp"

#include <algorithm>
#include <bit>

namespace tilesim::aie::encoding {
namespace {

/// Calls `visit` with the position and mask of each run of ones, and the count of ones below it.
template <class Visit>
void for_each_run(Word field, Visit visit) {
  for (int below = 0; field != 0;) {
    const int position = std::countr_zero(field), length = std::countr_one(field >> position);
    const Word ones = (Word{1} << length) - 1;
    visit(position, ones, below);
    field &= ~(ones << position);
    below += length;
  }
}

}  // namespace

Word extract(Word word, Word field) {
  Word value = 0;
  for_each_run(field, [&](int at, Word ones, int below) { value |= (word >> at & ones) << below; });
  return value;
}

Word deposit(Word value, Word field) {
  Word word = 0;
  for_each_run(field, [&](int at, Word ones, int below) { word |= (value >> below & ones) << at; });
  return word;
}

std::int64_t Operand::number_in(Word word) const {
  const Word ones = (Word{1} << std::popcount(field)) - 1;
  const Word steps = (extract(word, field) - immediate.lowest / immediate.scale) & ones;
  return immediate.lowest + static_cast<std::int64_t>(steps) * immediate.scale;
}

std::optional<Word> Operand::encode(const MachineRegister& named) const {
  const auto found = std::ranges::find(*registers, &named);
  if (found == registers->end()) return std::nullopt;
  return deposit(found - registers->begin(), field);
}

std::optional<Word> Operand::encode(std::int64_t number) const {
  if (number < immediate.lowest || number > immediate.highest || number % immediate.scale != 0)
    return std::nullopt;
  return deposit(number / immediate.scale, field);
}

bool Form::matches(Word word) const {
  return (word & fixed) == opcode && std::ranges::all_of(operands, [&](const Operand& operand) {
           return !operand.registers || operand.register_in(word);
         });
}

}  // namespace tilesim::aie::encoding
