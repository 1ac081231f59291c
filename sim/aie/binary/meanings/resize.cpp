// Changes of width and of format. Most have three forms: from one register to another, as a part
// of a load, and as a part of a store.
#include "sim/aie/binary/meanings/limbs.hpp"
#include "sim/aie/binary/meanings/vector_operands.hpp"
#include "sim/aie/compile/ir/lanes.hpp"

namespace tilesim::binary {
namespace {

using aie::Opcode;
using aie::encoding::Addressing;
using aie::encoding::Instruction;
using aie::encoding::Outline;

bool is_store(const Execution& run) { return !run.instruction.form->operands[0].written; }

// What a load or a store moves, whose register is the wide side.
unsigned bytes_in_memory(const Instruction& instruction) {
  return instruction.reg(0).bits / 8 / (mnemonic_has(instruction, ".4x") ? 4 : 2);
}

// AIE2's port is 32 bytes wide whatever its accumulator is.
unsigned bytes_of_integers(const Instruction& instruction) {
  return Outline(instruction).matches("*x") ? bytes_in_memory(instruction) : 32;
}

Value* source(Execution& run) {
  if (is_store(run)) return run.read(0);
  return run.instruction.form->address.mode == Addressing::none ? run.read(1) : run.loaded();
}

void deliver(Execution& run, Value* result) {
  is_store(run) ? run.store(result) : run.write(0, result);
}

// One conversion, between so many bits. The lanes of one side give those of the other.
struct Conversion {
  Execution& run;
  unsigned result_bits;

  Conversion(Execution& run, unsigned (*stored_bytes)(const Instruction&) = bytes_in_memory)
      : run(run), result_bits(is_store(run) ? 8 * stored_bytes(run.instruction) : run.bits_of(0)) {}

  Value* emit(Opcode row, unsigned wide_lane, llvm::SmallVector<Value*> scalars = {}) const {
    Value* from = source(run);
    const unsigned source_bits = from->getType()->getPrimitiveSizeInBits();
    const unsigned count = std::max(source_bits, result_bits) / wide_lane;
    // Operations take 4-bit lanes by pairs.
    const auto type = [&](unsigned bits) { return run.lanes(bits, std::max(bits / count, 8U)); };
    scalars.insert(scalars.begin(), run.ir.CreateBitCast(from, type(source_bits)));
    return run.ir.operation(row, type(result_bits), scalars);
  }
};

// Whether the wide side has the wider of its two sizes of lane. AIE2P keeps that in `mode`.
Value* is_wider(Execution& run, std::string_view mode, llvm::StringRef aie2_lane) {
  if (run.target() == aie::Architecture::aie2)
    return run.ir.getInt1(mnemonic_has(run.instruction, aie2_lane));
  return run.ir.CreateTrunc(run.ir.read(mode), run.ir.getInt1Ty());
}

// The six bits of a shift register count from -4 to 59.
Value* accumulator_shift(Execution& run) {
  const Lanes field(run.ir, run.read(operand_in(run, File::shift).value_or(0)));
  return (((field + 4) & 63) - 4).value();
}

void shift_lanes(Execution& run, Opcode row, std::string_view mode, std::string_view unit_sign) {
  const Conversion conversion(run, bytes_of_integers);
  Value *shift = accumulator_shift(run), *is_signed = sign(run, unit_sign);
  deliver(run, run.ir.either(
                   is_wider(run, mode, "s64"),
                   [&] { return conversion.emit(row, 64, {shift, is_signed}); },
                   [&] { return conversion.emit(row, 32, {shift, is_signed}); }));
}

void repack(Execution& run, Opcode bytes, Opcode nibbles, std::string_view mode,
            std::string_view unit_sign) {
  const Conversion conversion(run);
  Value* is_signed = sign(run, unit_sign);
  deliver(run,
          run.ir.either(
              is_wider(run, mode, "16"), [&] { return conversion.emit(bytes, 16, {is_signed}); },
              [&] { return conversion.emit(nibbles, 8, {is_signed}); }));
}

void upshift(Execution& run) { shift_lanes(run, Opcode::ups, "crupsmode", "crupssign"); }
void downshift(Execution& run) { shift_lanes(run, Opcode::srs, "crsrsmode", "crsrssign"); }
void pack(Execution& run) { repack(run, Opcode::pack, Opcode::pack4, "crpacksize", "crpacksign"); }
void unpack(Execution& run) {
  repack(run, Opcode::unpack, Opcode::unpack4, "crunpacksize", "crunpacksign");
}

// ---- Floats

template <Opcode row>
void convert(Execution& run) {
  deliver(run, Conversion(run).emit(row, 32));
}

void narrow(Execution& run) {
  makes_a_limb(run) ? convert<Opcode::to_bf16_limb>(run) : convert<Opcode::to_bf16>(run);
}

// AIE2P's number picks a half of an accumulator, which holds bfloat16 as a vector does.
void floor_to_integers(Execution& run) {
  const unsigned first = run.is_number(2) ? 16 * run.instruction.number(2) : 0;
  Value* halves = Lanes(run.ir, run.vector(1, 16)).part(first, 16).value();
  run.write(0, run.ir.operation(Opcode::floor_bf16, run.lanes(512, 32),
                                {halves, run.read(run.operand_count() - 1)}));
}

void convert_to_blocks(Execution& run) { converted_blocks(run, 1).write(run, 0); }

// clang-format off
constexpr Meaning rows[] = {
  {"vups.*",                     upshift},
  {"vlda.ups.*",                 upshift, bytes_of_integers},
  {"vsrs.*|vsrsm.*|vst.srs.*",   downshift},
  {"vpack*|vst.pack*",           pack},
  {"vunpack*",                   unpack},
  {"vldb.unpack*",               unpack, bytes_in_memory},
  {"vconv.fp32.bf16",            convert<Opcode::from_bf16>},
  {"vlda.conv.fp32.bf16",        convert<Opcode::from_bf16>, bytes_in_memory},
  {"vconv.bf16.fp32",            narrow},
  {"vst.conv.bf16.fp32",         convert<Opcode::to_bf16>},
  {"vconv.bfp16*",               convert_to_blocks},
  {"vfloor.*",                   floor_to_integers},
  {"vexp2",                      convert<Opcode::exp2_bf16>},
  {"vtanh",                      convert<Opcode::tanh_bf16>},
};
// clang-format on

}  // namespace

Blocks converted_blocks(Execution& run, unsigned operand) {
  const auto by = [&](Opcode mantissas, Opcode exponents, llvm::ArrayRef<Value*> operands) {
    return Blocks{run.ir.operation(mantissas, run.lanes(512, 8), operands),
                  run.ir.operation(exponents, run.lanes(64, 8), operands)};
  };
  if (run.instruction.reg(operand).file == File::block) {
    const Blocks eights = Blocks::of(run, operand);
    return by(Opcode::regroup_bfp16, Opcode::regroup_bfp16_exponents,
              {eights.mantissas, eights.exponents});
  }
  const unsigned size = mnemonic_has(run.instruction, "ebs16") ? 16 : 8;
  return by(Opcode::to_bfp16, Opcode::to_bfp16_exponents,
            {run.read(operand), run.ir.getInt32(size)});
}

std::span<const Meaning> resize_meanings() { return rows; }

}  // namespace tilesim::binary
