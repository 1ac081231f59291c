#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

#include "isa/ame/instruction.hpp"
#include "isa/ame/operand.hpp"
#include "isa/ame/unit.hpp"

namespace tilesim::ame {

/// An instruction's register fields, by their place in the word.
enum Slot : unsigned { rd, rs1, rs2 };

enum class Access { read, write, update };

/// Thrown to end an instruction with a trap or, without one, with UN.
struct Refusal {
  std::optional<Trap> trap;
  std::string_view reason;
};

/// One instruction under way. Its body follows the specification's order of checks: it asks for
/// types, then forms every operand, and only then writes, so a refusal has changed nothing.
class Execution {
 public:
  Execution(State& state, const Instruction& instruction, std::uint32_t word, XRegisters x,
            Memory memory, Outcome& outcome)
      : state(state),
        config(state.config),
        form(instruction.form),
        memory(memory),
        outcome(outcome),
        word_(word),
        x_(x) {}

  /// Sets UN unless the condition holds.
  static void support(bool condition, std::string_view reason) {
    if (!condition) throw Refusal{std::nullopt, reason};
  }

  /// An illegal instruction unless the condition holds.
  void require(bool condition, std::string_view reason) const {
    if (!condition) throw Refusal{Trap{Trap::illegal_instruction, word_}, reason};
  }

  [[nodiscard]] unsigned number(Slot slot) const { return field_of(word_, slot); }
  [[nodiscard]] std::uint64_t wrap(std::uint64_t value) const {
    return value & ieee::low_bits(state.xlen);
  }
  [[nodiscard]] std::uint64_t x(Slot slot) const { return wrap(x_[number(slot)]); }

  /// The M or the Acc registers, whichever the field names.
  [[nodiscard]] RegisterFile& file(Slot slot) const {
    return form[slot] == Field::acc ? state.context.acc : state.context.m;
  }

  [[nodiscard]] static Datatype supported_type(std::uint32_t descriptor);
  [[nodiscard]] Datatype type(Slot slot) const;

  /// How many squares of that type share one M register.
  [[nodiscard]] unsigned pack_factor(Datatype type) const {
    return std::max(config.unit_bits / type.bits(), 1U);
  }
  /// How many M registers one square of that type takes.
  [[nodiscard]] unsigned group_size(Datatype type) const {
    return std::max(type.bits() / config.unit_bits, 1U);
  }
  /// N_sq: the largest pack factor among the instruction's M operands.
  [[nodiscard]] unsigned squares() const;

  /// Whole registers, whatever their types. `alignment` applies to the first one's number.
  std::span<std::uint8_t> registers(Slot slot, Access access, unsigned count = 1,
                                    unsigned alignment = 1);
  /// N_sq squares from an M register on, or an accumulator's one.
  Operand operand(Slot slot, Access access);
  Operand operand(Slot slot, Access access, unsigned squares);

  [[nodiscard]] Arithmetic arithmetic(Datatype result, bool from_float) {
    return {result, from_float, accrued};
  }
  [[nodiscard]] Bits convert(Bits bits, Datatype from, Datatype to) {
    return arithmetic(to, from.is_float()).convert(value_of(from, bits));
  }

  State& state;
  const Config& config;
  const Form form;
  const Memory memory;
  Outcome& outcome;
  Accrued accrued;

 private:
  std::uint32_t word_;
  XRegisters x_;
};

}  // namespace tilesim::ame
