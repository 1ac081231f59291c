// The float multiplier and its adder.
#include "isa/aie/include/tilesim/float_controls.h"
#include "sim/aie/binary/meanings/control_word.hpp"

namespace tilesim::binary {
namespace {

using aie::Opcode;
using Operands = llvm::SmallVector<Value*>;
using Family = std::array<Opcode, 3>;  // By the number of accumulators.

constexpr unsigned matrix_code = mode_code(2, 3, 0), elementwise_code = mode_code(2, 3, 1),
                   sparse_code = mode_code(2, 3, 2);
constexpr unsigned block_code = mode_code(2, 1, 0), wide_block_code = mode_code(2, 1, 6);

constexpr Family elementwise{Opcode::mul_bf16, Opcode::mac_bf16, Opcode::addmac_bf16};
constexpr Family matrix{Opcode::matrix_mul_bf16, Opcode::matrix_mac_bf16,
                        Opcode::matrix_addmac_bf16};
constexpr Family blocks{Opcode::mul_bfp16, Opcode::mac_bfp16, Opcode::addmac_bfp16};

// Issues a row on these factors, the instruction's accumulators and its controls.
Value* issue(Execution& run, ControlWord& word, std::span<const Opcode> family, Operands operands) {
  const Opcode opcode = family[add_accumulators(run, 32, operands)];
  operands.push_back(word.float_controls());
  return run.ir.operation(opcode, run.lanes(run.bits_of(0), 32), operands);
}

Value* zero_unless(CoreBuilder& ir, Value* is_valid, Value* elements) {
  if (is_valid == ir.getTrue()) return elements;
  return ir.CreateSelect(is_valid, elements, llvm::Constant::getNullValue(elements->getType()));
}

Value* check_mode(CoreBuilder& ir, ControlWord& word, unsigned code) {
  Value* is_valid = word.is(code);
  assume_if(ir, ir.CreateNot(is_valid), "no multiply has this mode; the product is taken as zero");
  return is_valid;
}

Value* elementwise_product(Execution& run, ControlWord& word) {
  const unsigned a = first_factor(run), bits = std::max(run.bits_of(0) / 2, 512U);
  Value* is_valid = check_mode(run.ir, word, elementwise_code);
  return issue(run, word, elementwise,
               {zero_unless(run.ir, is_valid, factor(run, a, 16, bits)),
                zero_unless(run.ir, is_valid, factor(run, a + 1, 16, bits))});
}

Value* aie2_dense_product(Execution& run, ControlWord& word) {
  const unsigned a = first_factor(run);
  return run.ir.either(
      word.is(matrix_code),
      [&] {
        return issue(run, word, matrix, {factor(run, a, 16, 512), factor(run, a + 1, 16, 512)});
      },
      [&] { return elementwise_product(run, word); });
}

Value* aie2_sparse_product(Execution& run, ControlWord& word) {
  const unsigned a = first_factor(run);
  const auto sparse = [&] {
    if (run.outline.matches("vadd*")) {
      run.ir.refuse("a sparse float multiply with two accumulators");
      return run.read(1);
    }
    return issue(
        run, word, std::array{Opcode::mul_sparse_bf16, Opcode::mac_sparse_bf16},
        {factor(run, a, 16, 1024), factor(run, a + 1, 16, 512), run.read(a + 1, File::mask)});
  };
  return run.ir.either(word.is(sparse_code), sparse, [&] { return aie2_dense_product(run, word); });
}

Value* block_product(Execution& run, ControlWord& word) {
  const unsigned a = first_factor(run);
  const bool is_wide = run.bits_of(a + 1) > run.bits_of(a);
  Value* is_valid = check_mode(run.ir, word, is_wide ? wide_block_code : block_code);
  Operands operands;
  for (const unsigned operand : {a, a + 1}) {
    const unsigned bits = operand > a && is_wide ? 1024 : 512;
    operands.push_back(zero_unless(run.ir, is_valid, factor(run, operand, 8, bits)));
    operands.push_back(
        run.ir.CreateBitCast(run.read(operand, File::exponent), run.lanes(bits / 8, 8)));
  }
  return issue(run, word, blocks, operands);
}

Value* sum(Execution& run, ControlWord& word) {
  return add_up(run, Opcode::add_f_conf, 32, word.float_controls());
}

template <auto compute>
void steered(Execution& run) {
  steer(run, [](Execution& run, ControlWord& word) {
    assume_if(run.ir, word.has_integer_fields(),
              "a float instruction is taken to ignore an integer amode, shift16 or sub_mask");
    return compute(run, word);
  });
}

constexpr Meaning table[] = {
    {"vadd.f|vsub.f|vneg.f|vnegadd.f|vnegsub.f", steered<sum>},
    {"v*.f bm*, qx, r", steered<aie2_sparse_product>},
    {"v*.f bm*, x, r", steered<aie2_dense_product>},
    {"v*.f dm*, x, r|v*.f dm*, y, r", steered<elementwise_product>},
    {"v*.f dm*, ex, r|v*.f dm*, ey, r", steered<block_product>},
};

}  // namespace

std::span<const Meaning> float_multiply_meanings() { return table; }

}  // namespace tilesim::binary
