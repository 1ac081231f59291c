#pragma once

#include "sim/aie/binary/lift/bundle_meter.hpp"
#include "sim/aie/binary/lift/flight.hpp"

namespace tilesim::binary {

/// One instruction, as its Meaning sees it while that emits host code. Operands are numbered as the
/// syntax shows them, and hold what was read at their stages. Results land at theirs.
class Execution {
 public:
  Execution(CoreBuilder& ir, BundleMeter& meter, Flight& flight)
      : ir(ir),
        instruction(flight.instruction),
        outline(instruction),
        meter_(meter),
        flight_(flight) {}

  CoreBuilder& ir;
  const aie::encoding::Instruction& instruction;
  const aie::encoding::Outline outline;

  [[nodiscard]] aie::Architecture target() const { return ir.program.target; }
  [[nodiscard]] unsigned operand_count() const { return instruction.form->operands.size(); }
  [[nodiscard]] bool is_number(unsigned operand) const {
    return instruction.form->operands[operand].registers == nullptr;
  }
  [[nodiscard]] unsigned bits_of(unsigned operand) const { return instruction.reg(operand).bits; }
  llvm::Type* lanes(unsigned bits, unsigned lane_bits) {
    return llvm::FixedVectorType::get(ir.getIntNTy(lane_bits), bits / lane_bits);
  }

  // ---- Operands

  /// A number or a scalar register as 32 bits, a pair as 64, and a vector as 32-bit lanes.
  Value* read(unsigned operand);
  /// Of a register that spans files, such as the mask of `qx0` or the counts of `d0`.
  Value* read(unsigned operand, File file);
  Value* vector(unsigned operand, unsigned lane_bits) {
    return ir.CreateBitCast(read(operand), lanes(bits_of(operand), lane_bits));
  }
  /// To pass on to `write`, where a result points into the same object as this operand.
  Value* origin(unsigned operand);

  /// The value has any type of the register's size.
  void write(unsigned operand, Value* value, Value* origin = nullptr);
  void write(unsigned operand, File file, Value* value, Value* origin = nullptr);
  /// A register that the syntax does not show, by its name in lower case. `ir.read` reads one.
  void write(std::string_view name, Value* value);

  /// Shortcuts need to know a control word or a shuffle's mode. So `emit` is given the constant
  /// that a register is likely to hold, and then, for when it holds another, its `actual` value.
  Value* specialise(const MachineRegister& holder, Value* actual,
                    llvm::function_ref<Value*(Value*)> emit);
  Value* specialise(unsigned operand, llvm::function_ref<Value*(Value*)> emit);

  // ---- Memory

  /// How far a modifier moves a pointer this time. It writes a descriptor's new counts.
  Value* step(unsigned modifier, aie::encoding::Addressing mode);
  /// Steps a pointer operand by its modifier, in the form's addressing mode. Returns where it was.
  Value* step_pointer(unsigned pointer, unsigned modifier, aie::encoding::Addressing mode);
  /// Of a form with a plain address, whose pointer it steps.
  Value* generate_address();
  /// Sets where a form with no plain address loads or stores. `at` has 32 bits.
  void aim(Value* at, Value* origin) { flight_.pointer = ir.pointer(at, origin); }
  /// As `read` has a register of the size that Meaning::loads gave.
  [[nodiscard]] Value* loaded() const { return flight_.loaded; }
  [[nodiscard]] Value* loaded_origin() const { return flight_.origin; }
  void store(Value* value, Value* origin = nullptr) {
    flight_.stored = value;
    flight_.origin = origin;
  }
  /// For Meaning::prepare to hand values on, under numbers of its own choice.
  Value*& kept(unsigned number) { return flight_.kept[number]; }

  // ---- Control

  /// To the last operand, once the delay slots are over. With no condition it is always taken.
  void jump(Value* condition = nullptr);
  [[nodiscard]] std::uint32_t return_address() const;
  /// Before anything that reads the clock, or waits for the array.
  void settle_clock() { meter_.settle(); }
  /// A run that gets here is refused, by this instruction's name.
  void refuse();

 private:
  [[nodiscard]] File only_file(unsigned operand) const;
  void add_write(const MachineRegister& to, File file, Flight::Operand held, bool is_shown);

  BundleMeter& meter_;
  Flight& flight_;
};

}  // namespace tilesim::binary
