// An instruction form: one mnemonic with one list of operand types, and the bits that encode it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "isa/aie/encoding/registers.hpp"
#include "isa/aie/encoding/slot.hpp"

namespace tilesim::aie::encoding {

struct Family;
struct Option;

/// The bits of one slot.
using Word = std::uint64_t;

/// The bits of `word` that lie under `field`, packed low; and the reverse.
Word extract(Word word, Word field);
Word deposit(Word value, Word field);

/// The numbers that a field can hold: the multiples of `scale` from `lowest` to `highest`. The
/// field has the low bits of the multiplier.
struct Immediate {
  std::int64_t lowest = 0, highest = 0;
  std::int64_t scale = 1;
  bool is_code_address = false;
};

struct Operand {
  Word field = 0;  ///< Empty if it has only one value. Tied operands have the same one.
  bool read = true, written = false;
  const RegisterClass* registers = nullptr;  ///< Null for an immediate.
  Immediate immediate;

  /// Null if the field names no register.
  [[nodiscard]] const MachineRegister* register_in(Word word) const {
    return (*registers)[extract(word, field)];
  }
  [[nodiscard]] std::int64_t number_in(Word word) const;

  /// The field's bits, in their place. None if the operand cannot be that.
  [[nodiscard]] std::optional<Word> encode(const MachineRegister& named) const;
  [[nodiscard]] std::optional<Word> encode(std::int64_t number) const;
};

enum class Addressing : std::uint8_t {
  none,
  pointer,      ///< [p]
  offset,       ///< [p, dj] or [p, #i]. The pointer stays as it is.
  post_modify,  ///< [p], m or [p], #i
  post_2d,      ///< [p], d
  post_3d,
};

struct Address {
  Addressing mode = Addressing::none;
  std::uint8_t pointer = 0, modifier = 0;  ///< Among the form's operands.
};

struct Form {
  Slot slot;
  Word fixed = 0, opcode = 0;  ///< Which bits are fixed, and their values.
  std::string mnemonic;
  std::vector<Operand> operands;         ///< Those that the syntax shows, in its order.
  std::vector<std::string> punctuation;  ///< The text before each operand, and after the last.
  Address address;
  const Family* family = nullptr;      ///< The row that it came from,
  std::vector<const Option*> options;  ///< and what it took of each choice; null if nothing.

  [[nodiscard]] bool matches(Word word) const;
};

}  // namespace tilesim::aie::encoding
