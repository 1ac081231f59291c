// The integer multiplier and its adder.
#include <algorithm>

#include "isa/aie/include/tilesim/multiply_modes.h"
#include "sim/aie/binary/meanings/control_word.hpp"

namespace tilesim::binary {
namespace {

using aie::Architecture;
using aie::Opcode;
using Shape = MultiplyShape;

struct DenseMode {
  unsigned code;
  Shape shape;
  unsigned a_bits, b_bits;
};

// The codes are those that Peano's intrinsics give.
constexpr DenseMode aie2_modes[] = {
    {mode_code(0, 0, 0), Shape::matrix(4, 16, 8), 8, 4},
    {mode_code(0, 1, 0), Shape::matrix(4, 8, 8), 8, 8},
    {mode_code(0, 1, 1), Shape::elementwise(32, 2), 8, 8},
    {mode_code(0, 1, 2), Shape::convolution(4, 4, 8), 8, 8},
    {mode_code(0, 1, 3), Shape::convolution(8, 8, 4), 8, 8},
    {mode_code(0, 1, 4), Shape::convolution(32, 8), 8, 8},
    {mode_code(0, 2, 0), Shape::matrix(4, 4, 8), 16, 8},
    {mode_code(0, 2, 1), Shape::matrix(4, 4, 4, 2), 16, 8},
    {mode_code(0, 3, 0), Shape::matrix(4, 2, 8), 16, 16},
    {mode_code(0, 3, 1), Shape::elementwise(32), 16, 16},
    {mode_code(1, 0, 0), Shape::matrix(4, 2, 4), 32, 16},
    {mode_code(1, 2, 0), Shape::matrix(2, 8, 8), 16, 8},
    {mode_code(1, 2, 1), Shape::matrix(4, 8, 4), 16, 8},
    {mode_code(1, 3, 0), Shape::matrix(2, 4, 8), 16, 16},
    {mode_code(1, 3, 1), Shape::matrix(4, 4, 4), 16, 16},
    {mode_code(1, 3, 2), Shape::elementwise(16, 2), 16, 16},
    {mode_code(1, 3, 3), Shape::convolution(16, 4), 16, 16},
    // No intrinsic gives these, but silicon takes them for the ones above.
    {mode_code(1, 1, 0), Shape::matrix(2, 4, 8), 16, 16},
    {mode_code(1, 1, 1), Shape::matrix(4, 4, 4), 16, 16},
    {mode_code(1, 1, 2), Shape::elementwise(16, 2), 16, 16},
};

// Where two rows share a code, the second is what is left of the first if a factor is one register.
constexpr DenseMode aie2p_modes[] = {
    {mode_code(0, 1, 0), Shape::matrix(8, 8, 8), 8, 8},
    {mode_code(0, 1, 1), Shape::elementwise(64, 2), 8, 8},
    {mode_code(0, 1, 1), Shape::elementwise(64), 8, 8},
    {mode_code(0, 1, 2), Shape::convolution(8, 8, 8), 8, 8},
    {mode_code(0, 1, 4), Shape::convolution(64, 8), 8, 8},
    {mode_code(0, 1, 6), Shape::matrix(4, 8, 16), 8, 8},
    {mode_code(0, 2, 0), Shape::matrix(8, 4, 8), 16, 8},
    {mode_code(0, 2, 1), Shape::matrix(4, 4, 4, 4), 16, 8},
    {mode_code(0, 3, 0), Shape::matrix(8, 2, 8), 16, 16},
    {mode_code(0, 3, 1), Shape::elementwise(64), 16, 16},
    {mode_code(1, 0, 0), Shape::matrix(4, 2, 8), 32, 16},
    {mode_code(1, 2, 0), Shape::matrix(4, 8, 8), 16, 8},
    {mode_code(1, 3, 0), Shape::matrix(4, 4, 8), 16, 16},
    {mode_code(1, 3, 1), Shape::convolution(4, 4, 8), 16, 16},
    {mode_code(1, 3, 2), Shape::elementwise(32, 2), 16, 16},
    {mode_code(1, 3, 2), Shape::elementwise(32), 16, 16},
    {mode_code(1, 3, 3), Shape::convolution(32, 4), 16, 16},
};

constexpr unsigned complex_codes[] = {mode_code(1, 0, 1), mode_code(1, 3, 4)};
constexpr unsigned four_channels_code = mode_code(0, 2, 1);

struct SparseMode {
  Architecture chip;
  unsigned code, a_bytes, a_bits, b_bits;
};
constexpr SparseMode sparse_modes[] = {
    {Architecture::aie2, mode_code(0, 0, 1), 128, 8, 4},
    {Architecture::aie2, mode_code(0, 1, 5), 64, 8, 8},
    {Architecture::aie2, mode_code(1, 2, 2), 64, 16, 8},
    {Architecture::aie2, mode_code(1, 3, 5), 64, 16, 16},
    {Architecture::aie2p, mode_code(0, 1, 5), 128, 8, 8},
    {Architecture::aie2p, mode_code(1, 2, 2), 128, 16, 8},
    {Architecture::aie2p, mode_code(1, 3, 5), 64, 16, 16},
};

// For each code, its row of multiply_modes, or one past the last if it names no dense multiply.
std::array<std::uint8_t, mode_code_count> mode_indices(Architecture chip, unsigned a_held,
                                                       unsigned b_held) {
  std::array<std::uint8_t, mode_code_count> indices{};
  indices.fill(multiply_mode_count);
  const bool is_aie2 = chip == Architecture::aie2;
  for (const DenseMode& dense : is_aie2 ? std::span<const DenseMode>(aie2_modes) : aie2p_modes) {
    const auto* row = std::ranges::find_if(multiply_modes, [&](const MultiplyMode& each) {
      return (each.architecture == 20) == is_aie2 && each.shape == dense.shape &&
             each.a_bits == dense.a_bits && each.b_bits == dense.b_bits &&
             (each.accumulator_bits == 64) == (dense.code % 4 == 1);
    });
    const bool is_first = indices[dense.code] == multiply_mode_count;
    if (is_first || std::min(a_held, b_held) == 512) indices[dense.code] = row - multiply_modes;
  }
  return indices;
}

// Peano's elementwise intrinsics count on zeros past a single register, but no others are known to.
std::vector<unsigned> codes_that_read_past(unsigned a_held, unsigned b_held) {
  std::vector<unsigned> codes;
  for (const auto& [code, shape, a_bits, b_bits] : aie2p_modes) {
    const bool is_short = shape.a_count() * a_bits > a_held || shape.b_count() * b_bits > b_held;
    if (is_short && shape.rows > 1) codes.push_back(code);
  }
  return codes;
}

// Operations take their lanes' width from their operands' types, and the device from the word.
Value* at_lane_width(Execution& run, ControlWord& word, llvm::function_ref<Value*(unsigned)> emit) {
  return run.ir.either(word.has_64_bit_lanes(), [&] { return emit(64); }, [&] { return emit(32); });
}

Value* dense_product(Execution& run, ControlWord& word) {
  CoreBuilder& ir = run.ir;
  const unsigned a = first_factor(run), b = a + 1;
  if (Value* is_complex = word.is(complex_codes); is_complex != ir.getFalse())
    ir.when(is_complex, [&] { ir.refuse("a multiply in a mode for complex numbers"); });
  if (run.target() == Architecture::aie2p) {
    assume_if(ir, word.is(four_channels_code),
              "the channels of 4x4_4x4_4ch are taken to be innermost, as on AIE2");
    assume_if(ir, word.is(codes_that_read_past(run.bits_of(a), run.bits_of(b))),
              "a factor has fewer elements than this mode reads; the rest are taken as 0");
  }
  Value* mode = word.look_up(mode_indices(run.target(), run.bits_of(a), run.bits_of(b)));
  Value* controls = ir.CreateOr(word.integer_controls(), ir.CreateShl(mode, control::mode_shift));
  const unsigned widest = run.bits_of(0) / 2;
  return at_lane_width(run, word, [&](unsigned lane_bits) {
    llvm::SmallVector<Value*> operands{factor(run, a, 32, widest), factor(run, b, 32, widest)};
    const Opcode opcode = std::array{Opcode::mul, Opcode::mac,
                                     Opcode::addmac}[add_accumulators(run, lane_bits, operands)];
    operands.push_back(controls);
    return ir.operation(opcode, run.lanes(run.bits_of(0), lane_bits), operands);
  });
}

Value* sparse_product(Execution& run, ControlWord& word, const SparseMode& mode) {
  const unsigned a = first_factor(run), b = a + 1, lane_bits = mode.a_bits == 8 ? 32 : 64;
  assume_if(run.ir, run.ir.getInt1(mode.chip == Architecture::aie2p),
            "AIE2P's sparse modes are taken to have the codes of AIE2's");
  llvm::SmallVector<Value*> operands{factor(run, a, mode.a_bits, 8 * mode.a_bytes),
                                     factor(run, b, std::max(mode.b_bits, 8U), 512),
                                     run.read(b, File::mask)};
  const Opcode opcode =
      std::array{Opcode::mul_sparse, Opcode::mac_sparse,
                 Opcode::addmac_sparse}[add_accumulators(run, lane_bits, operands)];
  operands.push_back(word.integer_controls());
  return run.ir.operation(opcode, run.lanes(run.bits_of(0), lane_bits), operands);
}

// The word has the last say: in a dense mode, a sparse factor's mask plays no part.
Value* masked_product(Execution& run, ControlWord& word, std::span<const SparseMode> modes) {
  if (modes.empty()) return dense_product(run, word);
  const auto others = [&] { return masked_product(run, word, modes.subspan(1)); };
  if (modes[0].chip != run.target()) return others();
  return run.ir.either(
      word.is(modes[0].code), [&] { return sparse_product(run, word, modes[0]); }, others);
}

Value* product(Execution& run, ControlWord& word) {
  const bool has_mask = run.instruction.reg(first_factor(run) + 1).file == File::sparse;
  return has_mask ? masked_product(run, word, sparse_modes) : dense_product(run, word);
}

Value* sum(Execution& run, ControlWord& word) {
  return at_lane_width(run, word, [&](unsigned lane_bits) {
    return add_up(run, Opcode::add_acc, lane_bits, word.integer_controls());
  });
}

void clear(Execution& run) {
  run.write(0, llvm::Constant::getNullValue(run.lanes(run.bits_of(0), 32)));
}

constexpr Meaning table[] = {
    {"v* dm, dm, scd*|v* dm, *, qy, r", refuse},
    {"vmul|vnegmul|v*mac|v*msc", [](Execution& run) { steer(run, product); }},
    {"vadd|vsub|vneg|vnegadd|vnegsub", [](Execution& run) { steer(run, sum); }},
    {"vmov.d", [](Execution& run) { run.write(0, run.read(1)); }},
    {"vclr", clear},
};

}  // namespace

std::span<const Meaning> multiply_meanings() { return table; }

}  // namespace tilesim::binary
