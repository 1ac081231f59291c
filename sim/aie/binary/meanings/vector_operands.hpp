// What the two chips spell in different ways: AIE2 puts in a mnemonic what AIE2P takes from a
// control register.
#pragma once

#include <llvm/ADT/StringRef.h>

#include "sim/aie/binary/lift/execution.hpp"

namespace tilesim::binary {

/// The number that ends the mnemonic, as in `vadd.16` and `vlt.bf16`.
inline unsigned lane_bits(const Execution& run) {
  const std::string& mnemonic = run.instruction.form->mnemonic;
  return std::stoi(mnemonic.substr(mnemonic.find_last_not_of("0123456789") + 1));
}

inline bool mnemonic_has(const aie::encoding::Instruction& instruction, llvm::StringRef part) {
  return llvm::StringRef(instruction.form->mnemonic).contains(part);
}

/// The first operand that is read from that file, if there is one.
inline std::optional<unsigned> operand_in(const Execution& run, File file) {
  for (unsigned operand = 0; operand < run.operand_count(); ++operand) {
    const bool is_read = !run.is_number(operand) && run.instruction.form->operands[operand].read;
    if (is_read && run.instruction.reg(operand).file == file) return operand;
  }
  return std::nullopt;
}

/// 1 if the lanes are signed. AIE2P names a sign register. AIE2's `.d` forms read `unit_sign`.
inline Value* sign(Execution& run, std::string_view unit_sign) {
  if (const auto named = operand_in(run, File::control)) return run.read(*named);
  if (!mnemonic_has(run.instruction, ".d")) return run.ir.getInt32(1);
  return run.ir.read(unit_sign);
}

/// A vector of bfp16 values, with an exponent byte for every eight.
struct Blocks {
  Value *mantissas, *exponents;

  static Blocks of(Execution& run, unsigned operand) {
    return {run.ir.CreateBitCast(run.read(operand, File::vector), run.lanes(512, 8)),
            run.ir.CreateBitCast(run.read(operand, File::exponent), run.lanes(64, 8))};
  }
  void write(Execution& run, unsigned operand) const {
    run.write(operand, File::vector, mantissas);
    run.write(operand, File::exponent, exponents);
  }
};

/// The bfp16 that the mnemonic asks for, of an accumulator or of blocks of eight.
Blocks converted_blocks(Execution& run, unsigned operand);

}  // namespace tilesim::binary
