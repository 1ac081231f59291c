#pragma once

#include <random>

#include "isa/aie/encoding/instruction_set.hpp"

namespace tilesim::test {

/// With random operands, and zeros in the bits that mean nothing.
inline aie::encoding::Instruction random_instruction(const aie::encoding::Form& form,
                                                     std::mt19937_64& random) {
  aie::encoding::Word fields = 0, word = 0;
  for (const aie::encoding::Operand& operand : form.operands) fields |= operand.field;
  do word = form.opcode | (random() & fields);
  while (!form.matches(word));
  return {&form, word};
}

}  // namespace tilesim::test
