#pragma once

#include <map>
#include <string>
#include <vector>

#include "isa/aie/encoding/instruction_set.hpp"
#include "sim/aie/binary/assembler/object_builder.hpp"
#include "sim/aie/binary/assembler/scanner.hpp"

namespace tilesim::binary {

/// An immediate that is not a number yet, or is too wide. Its field holds zeros.
struct OpenOperand {
  aie::encoding::Slot slot;
  const aie::encoding::Operand* operand;
  Value value;
};

struct ReadInstruction {
  aie::encoding::Instruction instruction;
  std::vector<OpenOperand> open_operands;
};

/// Finds the form that the text of an instruction has.
class InstructionReader {
 public:
  explicit InstructionReader(aie::Architecture architecture);

  /// From its operands, at which `line` stands. An error is that of the forms that came nearest.
  ReadInstruction read(const std::string& mnemonic, Scanner& line, ObjectBuilder& builder) const;

 private:
  [[noreturn]] void refuse_mnemonic(const std::string& mnemonic) const;

  aie::Architecture architecture_;
  std::map<std::string_view, std::vector<const aie::encoding::Form*>> forms_;
};

/// Whether Peano, given a number that is too wide for the operand, keeps its low bits.
bool is_truncated(const aie::encoding::Operand& operand);

/// For a message: "a number from -4 to 3", or "r16-r23".
std::string describe(const aie::encoding::Operand& operand);

}  // namespace tilesim::binary
