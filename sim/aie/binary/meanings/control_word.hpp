// The last operand of the multiplier's instructions, as the device reads it.
#pragma once

#include <span>

#include "sim/aie/binary/lift/execution.hpp"

namespace tilesim::binary {

/// The three fields that pick a multiply's shape and widths, under the names that Peano gives them.
constexpr unsigned mode_code(unsigned amode, unsigned bmode, unsigned variant) {
  return amode | bmode << 2 | variant << 4;
}
inline constexpr unsigned mode_code_count = 128;

/// A control word. If it is a constant then so is all that comes of it, and shortcuts can fire.
class ControlWord {
 public:
  /// The mnemonic's own negations, as of `vmsc`, are folded in.
  ControlWord(Execution& run, Value* word);

  /// The bits of `tilesim::control`, with no mode.
  Value* integer_controls();
  /// The bits of `tilesim::float_control`.
  Value* float_controls();
  /// Whether it sets an amode, a shift16 or a sub_mask that no float intrinsic does.
  Value* has_integer_fields();
  Value* has_64_bit_lanes();
  /// Whether its mode is one of these.
  Value* is(std::span<const unsigned> codes);
  Value* is(unsigned code) { return is({&code, 1}); }
  /// `table[its mode's code]`.
  Value* look_up(std::span<const std::uint8_t, mode_code_count> table);

 private:
  /// Bit `place` of the word, as the bit `flag`.
  Value* moved(unsigned place, unsigned flag);
  Value* code();

  CoreBuilder& ir_;
  Value* word_;
};

/// Runs `compute` on the instruction's control word, and writes its result to the first operand.
void steer(Execution& run, Value* (*compute)(Execution&, ControlWord&));

/// Appends the none, one or two accumulators that the instruction adds, and returns their number.
unsigned add_accumulators(Execution& run, unsigned lane_bits, llvm::SmallVectorImpl<Value*>& to);

/// The operand that holds the first factor. The second follows it.
inline unsigned first_factor(const Execution& run) { return run.operand_count() - 3; }

/// A factor's elements. Past the end of its register, the multiplier sees zeros.
Value* factor(Execution& run, unsigned operand, unsigned lane_bits, unsigned bits);

/// A row that adds two accumulators. A negation has only the first, and zero is its second.
Value* add_up(Execution& run, aie::Opcode opcode, unsigned lane_bits, Value* controls);

/// Raises `assumed-semantics` where the condition holds.
void assume_if(CoreBuilder& ir, Value* condition, std::string what);

}  // namespace tilesim::binary
