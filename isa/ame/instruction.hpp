#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "isa/ame/outcome.hpp"

namespace tilesim::ame {

class Execution;

/// Every Ztt instruction has this major opcode, custom-1.
inline constexpr std::uint32_t major_opcode = 0x2B;

/// What a register field names. `base` is an X register that is written in parentheses.
enum class Field : std::uint8_t { fixed, x, base, m, acc };

/// The rd, rs1 and rs2 fields, which is also the order of operands in assembly.
using Form = std::array<Field, 3>;
inline constexpr std::array<unsigned, 3> field_shifts{7, 15, 20};

constexpr unsigned field_of(std::uint32_t word, unsigned index) {
  return word >> field_shifts[index] & 31;
}

/// A row of ztt_instructions.inc.
struct Instruction {
  std::string_view mnemonic;
  std::uint32_t match;
  Form form;
  Kind kind;
  void (*execute)(Execution&);

  [[nodiscard]] constexpr std::uint32_t mask() const {
    std::uint32_t operands = 0;
    for (unsigned i = 0; i < form.size(); ++i)
      if (form[i] != Field::fixed) operands |= 31U << field_shifts[i];
    return ~operands;
  }
};

std::span<const Instruction> instructions();

/// Null for a word that is not Ztt's.
const Instruction* decode(std::uint32_t word);

/// As in "mls.st m1, (a1), a2". Empty for a word that is not Ztt's.
std::string disassemble(std::uint32_t word);

}  // namespace tilesim::ame
