// A bundle: the instructions that issue in one cycle, and the format that lays them out.
#pragma once

#include <array>
#include <cstdint>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "isa/aie/encoding/form.hpp"

namespace tilesim::aie::encoding {

inline constexpr unsigned longest_bundle = 16;

/// A bundle's bytes, read as one little-endian number.
using BundleBits = unsigned __int128;

/// One bit for each `Slot`.
using SlotSet = std::uint8_t;

constexpr SlotSet bit(Slot slot) { return 1 << index(slot); }

struct Format {
  BundleBits fixed = 0, opcode = 0;
  unsigned bytes = 0;
  SlotSet slots = 0;
  std::array<std::uint8_t, slot_count> position{};  ///< Of each slot's lowest bit.
};

struct Instruction {
  const Form* form = nullptr;
  Word word = 0;

  /// The operand at that place in the form's list.
  [[nodiscard]] const MachineRegister& reg(unsigned operand) const {
    return *form->operands[operand].register_in(word);
  }
  [[nodiscard]] std::int64_t number(unsigned operand) const {
    return form->operands[operand].number_in(word);
  }

  bool operator==(const Instruction&) const = default;
};

/// An instruction for each slot. One that is absent has no form.
using SlotContents = std::array<Instruction, slot_count>;

struct Bundle {
  const Format* format = nullptr;
  SlotContents slots{};

  [[nodiscard]] const Instruction& operator[](Slot slot) const { return slots[index(slot)]; }
  [[nodiscard]] auto instructions() const {
    return slots | std::views::filter([](const Instruction& each) { return each.form; });
  }

  [[nodiscard]] std::vector<std::uint8_t> encode() const;

  bool operator==(const Bundle&) const = default;
};

/// In Peano's syntax. A `symbol` is printed in place of the immediate of the lng slot.
std::string to_text(const Instruction& instruction, std::string_view symbol = {});
std::string to_text(const Bundle& bundle, std::string_view symbol = {});

}  // namespace tilesim::aie::encoding
