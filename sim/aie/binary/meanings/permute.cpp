// What moves lanes and changes none: among registers, within them, and from a table.
#include "sim/aie/binary/meanings/vector_operands.hpp"
#include "sim/aie/compile/ir/lanes.hpp"

namespace tilesim::binary {
namespace {

using aie::Opcode;

// A mask register is half as wide as the vector at the other end, which gets zeros above it.
void move(Execution& run) {
  const auto& to = run.ir.registers.runs(run.instruction.reg(0));
  if (to.size() > 1) {
    for (const RegisterFile::Run& part : to) run.write(0, part.file, run.read(1, part.file));
    return;
  }
  run.write(0, Lanes(run.ir, run.read(1)).part(0, run.bits_of(0) / 32).value());
}

// ---- The shuffle network and the byte shifter

Value* shuffled(Execution& run, Value* a, Value* b, unsigned mode_operand) {
  CoreBuilder& ir = run.ir;
  return run.specialise(mode_operand, [&](Value* mode) {
    llvm::Type* type = run.lanes(512, 8);
    return ir.operation(Opcode::shuffle, type,
                        {ir.CreateBitCast(a, type), ir.CreateBitCast(b, type), mode});
  });
}

void shuffle(Execution& run) { run.write(0, shuffled(run, run.read(1), run.read(2), 3)); }

// The second byte of the mode is for the exponents.
void shuffle_blocks(Execution& run) {
  CoreBuilder& ir = run.ir;
  const Blocks a = Blocks::of(run, 1), b = Blocks::of(run, 2);
  Value* exponents = ir.operation(Opcode::shuffle_exponents, a.exponents->getType(),
                                  {a.exponents, b.exponents, ir.CreateLShr(run.read(3), 8)});
  Blocks{shuffled(run, a.mantissas, b.mantissas, 3), exponents}.write(run, 0);
}

Value* shifted(Execution& run, Value* step, unsigned second) {
  return run.specialise(second + 1, [&](Value* bytes) {
    return run.ir.operation(Opcode::shift_bytes, run.lanes(512, 8),
                            {run.vector(1, 8), run.vector(second, 8), step, bytes});
  });
}

void shift(Execution& run) { run.write(0, shifted(run, run.ir.getInt32(0), 2)); }

void shift_window(Execution& run) {
  run.write(0, run.specialise(2, [&](Value* step) { return shifted(run, step, 3); }));
}

// ---- Single lanes

unsigned lane_count(const Execution& run) { return 512 / lane_bits(run); }

Value* element(Execution& run, unsigned operand) {
  return run.ir.CreateTrunc(run.read(operand), run.ir.getIntNTy(lane_bits(run)));
}

// An index wraps, which has been measured on AIE2 alone.
Value* at_lane(Execution& run, unsigned index_operand, llvm::function_ref<Value*(Value*)> emit) {
  CoreBuilder& ir = run.ir;
  Value* is_beyond = ir.CreateICmpUGE(run.read(index_operand), ir.getInt32(lane_count(run)));
  if (run.target() == aie::Architecture::aie2p && is_beyond != ir.getFalse()) {
    ir.when(is_beyond, [&] {
      ir.raise(trap::assumed_semantics, "an index past a vector's last lane is taken to wrap");
    });
  }
  return run.specialise(
      index_operand, [&](Value* index) { return emit(ir.CreateAnd(index, lane_count(run) - 1)); });
}

Value* extracted(Execution& run) {
  return at_lane(run, 2, [&](Value* lane) {
    return run.ir.CreateExtractElement(run.vector(1, lane_bits(run)), lane);
  });
}

void extract(Execution& run) {
  const Lanes lane(run.ir, extracted(run));
  const Lanes is_signed(run.ir, run.ir.CreateIsNotNull(sign(run, "crvaddsign")));
  run.write(0, lane.widened(std::max(lane.bits(), 32U), is_signed).value());
}

void insert(Execution& run) {
  run.write(0, at_lane(run, 2, [&](Value* lane) {
              return run.ir.CreateInsertElement(run.vector(1, lane_bits(run)), element(run, 3),
                                                lane);
            }));
}

Value* copies_of_scalar(Execution& run, unsigned operand) {
  return run.ir.CreateVectorSplat(lane_count(run), element(run, operand));
}

Value* copies_of_lane(Execution& run) {
  if (lane_bits(run) < 128) return run.ir.CreateVectorSplat(lane_count(run), extracted(run));
  return at_lane(run, 2, [&](Value* lane) {
    return run.ir.operation(Opcode::broadcast_128, run.lanes(512, 32), {run.read(1), lane});
  });
}

Value* copies(Execution& run) {
  return run.outline.matches("vbcst*") ? copies_of_scalar(run, 1) : copies_of_lane(run);
}

void broadcast(Execution& run) { run.write(0, copies(run)); }

void broadcast_and_shuffle(Execution& run) {
  Value* zeros = llvm::Constant::getNullValue(run.lanes(512, 8));
  run.write(0, shuffled(run, copies(run), zeros, run.operand_count() - 1));
}

// The lanes of `low` and then of `high`, from lane `first` on.
void write_window(Execution& run, Value* low, Value* high, unsigned first) {
  const auto source = [&](unsigned lane) { return first + lane; };
  run.write(0, Lanes(run.ir, low).pick(lane_count(run), source, Lanes(run.ir, high)).value());
}

void push_low(Execution& run) {
  write_window(run, copies_of_scalar(run, 1), run.vector(2, lane_bits(run)), lane_count(run) - 1);
}

void push_high(Execution& run) {
  write_window(run, run.vector(1, lane_bits(run)), copies_of_scalar(run, 2), 1);
}

// ---- Tables

template <unsigned entry_bytes>
void gather(Execution& run) {
  CoreBuilder& ir = run.ir;
  run.write(0, ir.operation(Opcode::gather, run.lanes(256, 32),
                            {run.read(1), ir.getInt32(run.outline.matches("*.hi") ? 1 : 0),
                             ir.getInt32(entry_bytes)}));
}

// clang-format off
constexpr Meaning rows[] = {
  {"vmov",                       move},
  {"vshuffle ex, *",             shuffle_blocks},
  {"vshuffle",                   shuffle},
  {"vshift",                     shift},
  {"vshift.align",               shift_window},
  {"vextract.*",                 extract},
  {"vinsert.*",                  insert},
  {"vbcst.*|vextbcst.*",         broadcast},
  {"vbcstshfl.*|vextbcstshfl.*", broadcast_and_shuffle},
  {"vpush.lo.*",                 push_low},
  {"vpush.hi.*",                 push_high},
  {"vldb.4x16.*",                gather<2>},
  {"vldb.4x32.*",                gather<4>},
  {"vldb.4x64.*",                gather<8>},
};
// clang-format on

}  // namespace

std::span<const Meaning> permute_meanings() { return rows; }

}  // namespace tilesim::binary
