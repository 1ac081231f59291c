// The vector adder: sums, logic, extremes and comparisons.
#include "sim/aie/binary/meanings/vector_operands.hpp"

namespace tilesim::binary {
namespace {

using aie::Opcode;
using enum Opcode;
using enum llvm::Instruction::BinaryOps;

Value* lanes_of(Execution& run, unsigned operand) { return run.vector(operand, lane_bits(run)); }
Value* zeros(Execution& run) {
  return llvm::Constant::getNullValue(run.lanes(512, lane_bits(run)));
}

// The sign follows the operands, if the row takes one.
Value* apply(Execution& run, Opcode row, llvm::Type* result, llvm::SmallVector<Value*> operands) {
  if (aie::row_of(row).semantics.operand_count > operands.size())
    operands.push_back(sign(run, "crvaddsign"));
  return run.ir.operation(row, result, operands);
}

void write_mask(Execution& run, unsigned to, Opcode row, llvm::SmallVector<Value*> operands) {
  run.write(to, apply(run, row, run.ir.getIntNTy(run.bits_of(to)), std::move(operands)));
}

template <llvm::Instruction::BinaryOps operation>
void wrapping(Execution& run) {
  run.write(0, run.ir.CreateBinOp(operation, lanes_of(run, 1), lanes_of(run, 2)));
}

template <llvm::Instruction::BinaryOps operation>
void bitwise(Execution& run) {
  run.write(0, run.ir.CreateBinOp(operation, run.read(1), run.read(2)));
}

template <Opcode row>
void under_mask(Execution& run) {
  Value *a = lanes_of(run, 1), *b = lanes_of(run, 2);
  run.write(0, run.ir.operation(row, a->getType(), {a, b, run.ir.to_word(run.read(3))}));
}

template <Opcode row>
void compare(Execution& run) {
  write_mask(run, 0, row, {lanes_of(run, 1), lanes_of(run, 2)});
}

void compare_with_zero(Execution& run) { write_mask(run, 0, eqz, {lanes_of(run, 1)}); }

// ---- These give a vector and then a mask.

template <Opcode row, Opcode comparison>
void with_mask(Execution& run) {
  Value *a = lanes_of(run, 2), *b = lanes_of(run, 3);
  run.write(0, apply(run, row, a->getType(), {a, b}));
  write_mask(run, 1, comparison, {a, b});
}

template <Opcode comparison>
void subtract_with_mask(Execution& run) {
  Value *a = lanes_of(run, 2), *b = lanes_of(run, 3);
  run.write(0, run.ir.CreateSub(a, b));
  write_mask(run, 1, comparison, {a, b});
}

void absolute(Execution& run) {
  Value* a = lanes_of(run, 2);
  run.write(0, apply(run, Opcode::abs, a->getType(), {a}));
  write_mask(run, 1, lt_too, {zeros(run), a});
}

void negate(Execution& run) {
  Value* a = lanes_of(run, 2);
  run.write(0, run.ir.CreateNeg(a));
  write_mask(run, 1, lt_too, {zeros(run), a});
}

void complement(Execution& run) {
  Value* a = lanes_of(run, 2);
  run.write(0, run.ir.CreateNot(a));
  write_mask(run, 1, lt_too, {a, zeros(run)});
}

// clang-format off
constexpr Meaning rows[] = {
  {"vadd.[0-9]*",   wrapping<Add>},
  {"vsub.[0-9]*",   wrapping<Sub>},
  {"vband",         bitwise<And>},
  {"vbor",          bitwise<Or>},
  {"vsel.*",        under_mask<Opcode::select>},
  {"vaddsub.*",     under_mask<add_or_sub>},
  {"vlt.bf16",      compare<lt_bf16>},
  {"vge.bf16",      compare<ge_bf16>},
  {"vlt.*",         compare<lt>},
  {"vge.*",         compare<ge>},
  {"veqz.*",        compare_with_zero},
  {"vmin_ge.bf16",  with_mask<min_bf16, ge_bf16_too>},
  {"vmax_lt.bf16",  with_mask<max_bf16, lt_bf16_too>},
  {"vmin_ge.*",     with_mask<min, ge_too>},
  {"vmax_lt.*",     with_mask<max, lt_too>},
  {"vmaxdiff_lt.*", with_mask<maxdiff, lt_too>},
  {"vsub_lt.*",     subtract_with_mask<lt_too>},
  {"vsub_ge.*",     subtract_with_mask<ge_too>},
  {"vabs_gtz.*",    absolute},
  {"vneg_gtz*",     negate},
  {"vbneg_ltz.*",   complement},
};
// clang-format on

}  // namespace

std::span<const Meaning> vector_meanings() { return rows; }

}  // namespace tilesim::binary
