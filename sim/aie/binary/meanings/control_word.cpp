#include "sim/aie/binary/meanings/control_word.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/VectorUtils.h>

#include <bit>

#include "isa/aie/include/tilesim/float_controls.h"
#include "isa/aie/include/tilesim/multiply_modes.h"

namespace tilesim::binary {
namespace {

// Where each field starts. The layout is that of aiev2_compute_control, and of AIE2P's twin.
enum Place : unsigned {
  zero_acc = 0,
  mode = 1,
  sign_b = 8,
  sign_a = 9,
  shift16 = 10,
  sub_mul = 11,
  sub_acc1 = 12,
  sub_acc2 = 13,
  sub_mask = 16,
};

struct Negation {
  std::string_view outlines;
  Place place;
};
constexpr Negation negations[] = {
    {"vnegmul*|vnegmac*|vmsc*|vaddmsc*|vsubmsc*", sub_mul},
    {"vneg|vneg.f|vnegadd*|vnegsub*|vnegmac*|vnegmsc*", sub_acc1},
    {"vsub*|vnegadd*", sub_acc2},
};

}  // namespace

ControlWord::ControlWord(Execution& run, Value* word) : ir_(run.ir), word_(word) {
  for (const auto& [outlines, place] : negations) {
    if (run.outline.matches(outlines)) word_ = ir_.CreateXor(word_, 1U << place);
  }
}

Value* ControlWord::moved(unsigned place, unsigned flag) {
  return ir_.CreateShl(ir_.CreateAnd(ir_.CreateLShr(word_, place), 1), std::countr_zero(flag));
}

Value* ControlWord::integer_controls() {
  using namespace control;
  Value* terms = ir_.CreateAnd(ir_.CreateLShr(word_, sub_mask), 0xFF);
  Value* flags = ir_.CreateOr({moved(sign_a, a_signed), moved(sign_b, b_signed),
                               moved(sub_mul, negate_product), moved(shift16, shift_first),
                               moved(sub_acc1, negate_first), moved(sub_acc2, negate_second),
                               moved(zero_acc, zero_first)});
  // The mask shows a shortcut that no flag, however deep in that chain, reaches the mode.
  return ir_.CreateOr(ir_.CreateAnd(flags, (1U << mode_shift) - 1),
                      ir_.CreateShl(terms, negated_terms_shift));
}

Value* ControlWord::float_controls() {
  using namespace float_control;
  Value* signs = ir_.CreateOr(moved(sign_a, unsigned_a), moved(sign_b, unsigned_b));
  return ir_.CreateOr({ir_.CreateXor(signs, unsigned_a | unsigned_b),
                       moved(sub_mul, negate_product), moved(sub_acc1, negate_first),
                       moved(sub_acc2, negate_second), moved(zero_acc, zero_first)});
}

Value* ControlWord::has_integer_fields() {
  constexpr unsigned fields = 3U << mode | 1U << shift16 | 0xFFU << sub_mask;
  return ir_.CreateICmpNE(ir_.CreateAnd(word_, fields), ir_.getInt32(mode_code(2, 0, 0) << mode));
}

Value* ControlWord::code() {
  return ir_.CreateAnd(ir_.CreateLShr(word_, mode), mode_code_count - 1);
}

Value* ControlWord::has_64_bit_lanes() {
  return ir_.CreateICmpEQ(ir_.CreateAnd(code(), mode_code(3, 0, 0)), ir_.getInt32(1));
}

Value* ControlWord::is(std::span<const unsigned> codes) {
  Value* own = code();
  Value* found = ir_.getFalse();
  for (const unsigned each : codes)
    found = ir_.CreateOr(ir_.CreateICmpEQ(own, ir_.getInt32(each)), found);
  return found;
}

Value* ControlWord::look_up(std::span<const std::uint8_t, mode_code_count> table) {
  Value* index = code();
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(index))
    return ir_.getInt32(table[known->getZExtValue()]);
  const llvm::ArrayRef bytes(table.data(), table.size());
  llvm::Constant* data = llvm::ConstantDataArray::get(ir_.getContext(), bytes);
  // Named by its bytes, so that each table is in the module once.
  auto* global = llvm::cast<llvm::GlobalVariable>(
      ir_.host.module->getOrInsertGlobal(llvm::toHex(bytes), data->getType()));
  global->setInitializer(data);
  global->setConstant(true);
  global->setLinkage(llvm::GlobalValue::PrivateLinkage);
  return ir_.CreateZExt(ir_.CreateLoad(ir_.getInt8Ty(), ir_.CreatePtrAdd(global, index)),
                        ir_.getInt32Ty());
}

void steer(Execution& run, Value* (*compute)(Execution&, ControlWord&)) {
  run.write(0, run.specialise(run.operand_count() - 1, [&](Value* value) {
    ControlWord word(run, value);
    return run.ir.CreateBitCast(compute(run, word), run.lanes(run.bits_of(0), 32));
  }));
}

unsigned add_accumulators(Execution& run, unsigned lane_bits, llvm::SmallVectorImpl<Value*>& to) {
  unsigned operand = 1;
  for (; run.instruction.reg(operand).file == File::accumulator; ++operand)
    to.push_back(run.vector(operand, lane_bits));
  return operand - 1;
}

Value* factor(Execution& run, unsigned operand, unsigned lane_bits, unsigned bits) {
  Value* whole = run.read(operand, File::vector);
  const unsigned held = whole->getType()->getPrimitiveSizeInBits() / lane_bits;
  llvm::Type* type = run.lanes(held * lane_bits, lane_bits);
  Value* elements = run.ir.CreateBitCast(whole, type);
  if (held * lane_bits == bits) return elements;
  return run.ir.CreateShuffleVector(elements, llvm::Constant::getNullValue(type),
                                    llvm::createSequentialMask(0, bits / lane_bits, 0));
}

Value* add_up(Execution& run, aie::Opcode opcode, unsigned lane_bits, Value* controls) {
  llvm::Type* type = run.lanes(run.bits_of(0), lane_bits);
  llvm::SmallVector<Value*> operands;
  if (add_accumulators(run, lane_bits, operands) == 1)
    operands.push_back(llvm::Constant::getNullValue(type));
  operands.push_back(controls);
  return run.ir.operation(opcode, type, operands);
}

void assume_if(CoreBuilder& ir, Value* condition, std::string what) {
  if (condition != ir.getFalse())
    ir.when(condition, [&] { ir.raise(trap::assumed_semantics, std::move(what)); });
}

}  // namespace tilesim::binary
