#include "sim/aie/binary/lift/execution.hpp"

#include <llvm/IR/MDBuilder.h>

#include <stdexcept>

namespace tilesim::binary {

using aie::Opcode;
using aie::encoding::Addressing;

File Execution::only_file(unsigned operand) const {
  const auto& runs = ir.registers.runs(instruction.reg(operand));
  if (runs.size() != 1) throw std::logic_error(to_text(instruction) + " needs a file named");
  return runs.front().file;
}

Value* Execution::read(unsigned operand) {
  if (is_number(operand)) return ir.getInt32(instruction.number(operand));
  return read(operand, only_file(operand));
}

Value* Execution::read(unsigned operand, File file) {
  return flight_.operands.at({operand, file}).value;
}

Value* Execution::origin(unsigned operand) {
  return is_number(operand) ? nullptr : flight_.operands.at({operand, only_file(operand)}).origin;
}

void Execution::write(unsigned operand, Value* value, Value* origin) {
  write(operand, only_file(operand), value, origin);
}

void Execution::write(unsigned operand, File file, Value* value, Value* origin) {
  add_write(instruction.reg(operand), file, {value, origin}, true);
}

void Execution::write(std::string_view name, Value* value) {
  const MachineRegister& to = ir.registers.named(name);
  add_write(to, to.file, {value, nullptr}, false);
}

// The pipeline moves those of an address, and of Meaning::prepare, up to stage 1.
void Execution::add_write(const MachineRegister& to, File file, Flight::Operand held,
                          bool is_shown) {
  flight_.writes.push_back({&to, file, held, flight_.itinerary->write_stage(file), is_shown});
}

Value* Execution::specialise(const MachineRegister& holder, Value* actual,
                             llvm::function_ref<Value*(Value*)> emit) {
  const std::optional<std::uint32_t> likely = ir.survey.likely_value(holder, flight_.address);
  if (!likely) return emit(actual);
  Value* constant = ir.getInt32(*likely);
  llvm::BasicBlock* test = ir.GetInsertBlock();
  Value* result = ir.either(
      ir.CreateICmpEQ(actual, constant), [&] { return emit(constant); },
      [&] { return emit(actual); });
  if (llvm::Instruction* branch = test->getTerminator()) {
    branch->setMetadata(llvm::LLVMContext::MD_prof,
                        llvm::MDBuilder(ir.getContext()).createLikelyBranchWeights());
  }
  return result;
}

Value* Execution::specialise(unsigned operand, llvm::function_ref<Value*(Value*)> emit) {
  if (is_number(operand)) return emit(read(operand));
  return specialise(instruction.reg(operand), read(operand), emit);
}

Value* Execution::step(unsigned modifier, Addressing mode) {
  // A descriptor of three dimensions has two words in each file.
  const auto part = [&](File file, unsigned dimension = 0) {
    Value* words = ir.to_word(read(modifier, file));
    return ir.CreateTrunc(ir.CreateLShr(words, 32 * dimension), ir.getInt32Ty());
  };
  const auto compute = [&](Opcode opcode, llvm::ArrayRef<Value*> operands) {
    return ir.operation(opcode, ir.getInt32Ty(), operands);
  };
  Value* step = nullptr;
  if (mode == Addressing::post_modify) {
    step = read(modifier);
  } else {
    Value *outer = part(File::modifier), *last = part(File::size), *count = part(File::count);
    Value* counts = compute(Opcode::count_2d, {last, count});
    if (mode == Addressing::post_2d) {
      step = compute(Opcode::step_2d, {outer, last, count, part(File::stride)});
    } else {
      Value *last2 = part(File::size, 1), *count2 = part(File::count, 1);
      step = compute(Opcode::step_3d, {outer, last, count, part(File::stride), last2, count2,
                                       part(File::stride, 1)});
      Value* second = compute(Opcode::count_3d, {last, count, last2, count2});
      counts = ir.CreateOr(ir.to_word(counts), ir.CreateShl(ir.to_word(second), 32));
    }
    write(modifier, File::count, counts);
  }
  return step;
}

Value* Execution::step_pointer(unsigned pointer, unsigned modifier, Addressing mode) {
  write(pointer, ir.CreateAdd(read(pointer), step(modifier, mode)), origin(pointer));
  return read(pointer);
}

Value* Execution::generate_address() {
  const auto [mode, pointer, modifier] = instruction.form->address;
  if (mode > Addressing::offset) return step_pointer(pointer, modifier, mode);
  return mode == Addressing::offset ? ir.CreateAdd(read(pointer), read(modifier)) : read(pointer);
}

void Execution::jump(Value* condition) {
  const unsigned last = operand_count() - 1;
  flight_.jump = {condition, read(last),
                  is_number(last) ? std::optional<std::uint32_t>(instruction.number(last))
                                  : ir.survey.likely_value(instruction.reg(last), flight_.address),
                  is_number(last)};
}

std::uint32_t Execution::return_address() const {
  return ir.program.skip(flight_.address, 1 + aie::encoding::delay_slots);
}

void Execution::refuse() { ir.refuse("the instruction '" + to_text(instruction) + "'"); }

}  // namespace tilesim::binary
