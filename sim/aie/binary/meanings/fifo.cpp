// Streams of items that fill no whole number of memory words: unaligned, bfp16 and sparse vectors.
// A FIFO's position register counts the bytes that it holds, and its pointer is at the word that
// memory moves next. A pop reads its item from memory, as it does from source.
#include "sim/aie/binary/meanings/vector_operands.hpp"
#include "sim/aie/compile/ir/lanes.hpp"

namespace tilesim::binary {
namespace {

using aie::Opcode;
using aie::encoding::Addressing;

// What earlier stages hand on to the memory stage.
enum Kept : std::uint8_t { next_byte, held_before, tail, data, exponents };

void nothing(Execution& /*run*/) {}

// Mantissas to an exponent, or 0 for a plain vector.
unsigned block_size(const Execution& run) {
  return mnemonic_has(run.instruction, "576") ? 8 : mnemonic_has(run.instruction, "544") ? 16 : 0;
}

unsigned item_bytes(unsigned block) { return block == 0 ? 64 : 64 + 64 / block; }

// One end of a FIFO, at stage 1.
class Stream {
 public:
  enum Direction : std::int8_t { loads = 1, stores = -1 };

  Stream(Execution& run, Direction direction, Value* held)
      : held(held), run_(run), direction_(direction), operand_(address().pointer) {
    next_ = run.ir.CreateSub(run.read(operand_), ahead());
  }
  /// AIE2P's position follows the pointer and the FIFO among the operands.
  Stream(Execution& run, Direction direction)
      : Stream(run, direction, run.read(run.instruction.form->address.pointer + 2)) {}

  Value* held;

  [[nodiscard]] Value* next() const { return run_.ir.pointer(next_, run_.origin(operand_)); }
  void pass(Value* bytes) { next_ = run_.ir.CreateAdd(next_, bytes); }

  /// Keeps the stream's place for the memory stage, in whose bank it meets other accesses.
  void hand_on() {
    run_.kept(next_byte) = next();
    run_.kept(held_before) = held;
    run_.aim(run_.read(operand_), run_.origin(operand_));
  }

  /// A form with a modifier empties the FIFO, and steps from the next item.
  void write_back() {
    CoreBuilder& ir = run_.ir;
    if (address().mode != Addressing::pointer) {
      pass(run_.step(address().modifier, address().mode));
      held = ir.getInt32(0);
    }
    run_.write(operand_, ir.CreateAdd(next_, ahead()), run_.origin(operand_));
    run_.target() == aie::Architecture::aie2 ? run_.write("dp", held)
                                             : run_.write(operand_ + 2, held);
  }

 private:
  [[nodiscard]] aie::encoding::Address address() const { return run_.instruction.form->address; }
  [[nodiscard]] Value* ahead() const {
    return direction_ == loads ? held : run_.ir.CreateNeg(held);
  }

  Execution& run_;
  Direction direction_;
  unsigned operand_;
  Value* next_ = nullptr;
};

Value* count(Execution& run, Opcode row, llvm::ArrayRef<Value*> operands) {
  return run.ir.operation(row, run.ir.getInt32Ty(), operands);
}

// ---- Loads

void fill(Execution& run) {
  Stream stream(run, Stream::loads);
  stream.hand_on();
  stream.held = count(run, Opcode::fifo_fill, {stream.next(), stream.held});
  stream.write_back();
}

void begin_pop(Execution& run) {
  Stream stream(run, Stream::loads);
  stream.hand_on();
  stream.held = count(run, Opcode::fifo_held_after_pop,
                      {stream.next(), stream.held, run.ir.getInt32(block_size(run))});
  stream.pass(run.ir.getInt32(item_bytes(block_size(run))));
  stream.write_back();
}

void pop(Execution& run) {
  CoreBuilder& ir = run.ir;
  Value *at = run.kept(next_byte), *block = ir.getInt32(block_size(run));
  run.write(0, File::vector,
            ir.operation(Opcode::fifo_pop, run.lanes(512, 8), {at, run.kept(held_before), block}));
  if (block_size(run) == 0) return;
  run.write(0, File::exponent,
            ir.operation(Opcode::fifo_pop_exponents, run.lanes(64, 8), {at, block}));
}

// The low six bits of r30 are a mask, of which only the one that AMD's API uses is modelled.
void begin_window(Execution& run) {
  CoreBuilder& ir = run.ir;
  ir.when(ir.CreateICmpNE(ir.CreateAnd(ir.read("r30"), 63), ir.getInt32(63)),
          [&] { run.refuse(); });
  Stream stream(run, Stream::loads);
  stream.hand_on();
  stream.held = ir.getInt32(0);
  stream.pass(ir.getInt32(64));
  stream.write_back();
}

void pop_window(Execution& run) {
  run.write(0, run.ir.operation(Opcode::fifo_pop_window, run.lanes(512, 8), {run.kept(next_byte)}));
}

// ---- Stores. `sfl` has the last 64 bytes of the latest item, which end with those held back.

Blocks pushed(Execution& run) {
  if (mnemonic_has(run.instruction, ".conv")) return converted_blocks(run, 0);
  if (block_size(run) != 0) return Blocks::of(run, 0);
  return {run.vector(0, 8), llvm::Constant::getNullValue(run.lanes(64, 8))};
}

// In memory, each block's exponent comes before its mantissas.
Value* last_word(CoreBuilder& ir, const Blocks& item, unsigned block) {
  if (block == 0) return item.mantissas;
  const auto source = [&](unsigned byte) {
    const unsigned at = byte + 64 / block, index = at / (block + 1), place = at % (block + 1);
    return place == 0 ? 64 + index * block / 8 : index * block + place - 1;
  };
  return Lanes(ir, item.mantissas).pick(64, source, Lanes(ir, item.exponents).part(0, 64)).value();
}

void keep_tail(Execution& run) {
  const Lanes fifo(run.ir, run.read(run.instruction.form->address.pointer + 1));
  run.kept(tail) = fifo.part(0, 16).value();
}

void take_item(Execution& run) {
  const Blocks item = pushed(run);
  run.kept(data) = item.mantissas;
  run.kept(exponents) = item.exponents;
  keep_tail(run);
  run.write("sfl", last_word(run.ir, item, block_size(run)));
}

void begin_push(Execution& run) {
  CoreBuilder& ir = run.ir;
  const unsigned block = block_size(run);
  Stream stream(run, Stream::stores);
  stream.hand_on();
  stream.held = count(run, Opcode::fifo_held_after_push, {stream.next(), ir.getInt32(block)});
  stream.pass(ir.getInt32(item_bytes(block)));
  stream.write_back();
}

void push(Execution& run) {
  run.ir.operation(Opcode::fifo_push, run.lanes(512, 32),
                   {run.kept(next_byte), run.kept(tail), run.kept(held_before), run.kept(data),
                    run.kept(exponents), run.ir.getInt32(block_size(run))});
}

void begin_flush(Execution& run) {
  Stream stream(run, Stream::stores);
  stream.hand_on();
  stream.held = run.ir.getInt32(0);
  stream.write_back();
}

void flush(Execution& run) {
  run.ir.operation(Opcode::fifo_flush, run.ir.getVoidTy(),
                   {run.kept(next_byte), run.kept(tail), run.kept(held_before)});
}

// ---- Sparse loads. Each half of a vector is a mask, and then the bytes that it says are there.

// AIE2 has one FIFO, and is taken to keep its position in `dp`.
Stream sparse_stream(Execution& run) {
  if (run.target() == aie::Architecture::aie2p) return {run, Stream::loads};
  const bool is_reset = mnemonic_has(run.instruction, "reset");
  return {run, Stream::loads, is_reset ? run.ir.getInt32(0) : run.ir.read("dp")};
}

void take_sparse(Execution& run, unsigned halves) {
  CoreBuilder& ir = run.ir;
  Stream stream = sparse_stream(run);
  stream.hand_on();
  Value* start = stream.next();
  const std::array operands{start, stream.held, static_cast<Value*>(ir.getInt32(halves))};
  ir.when(ir.CreateIsNotNull(count(run, Opcode::sparse_runs_dry, operands)), [&] {
    ir.raise(trap::assumed_semantics,
             "a sparse stream's FIFO had fewer bytes than this pop takes, so a device returns "
             "garbage");
  });
  if (mnemonic_has(run.instruction, "peek")) return;

  stream.held = count(run, Opcode::sparse_held, operands);
  for (unsigned half = 0; half < halves; ++half)
    stream.pass(count(run, Opcode::sparse_pop_size, {stream.next()}));
  if (run.target() == aie::Architecture::aie2) {
    Value* from = mnemonic_has(run.instruction, "reset") ? ir.getInt64(0) : start;
    ir.operation(Opcode::sparse_advance, ir.getVoidTy(), {from, stream.next()});
  }
  stream.write_back();
}

void fill_sparse(Execution& run) { take_sparse(run, 0); }
void begin_sparse_pop(Execution& run) { take_sparse(run, run.bits_of(0) / 320); }

void pop_sparse(Execution& run) {
  CoreBuilder& ir = run.ir;
  const bool is_half = run.target() == aie::Architecture::aie2;
  if (!is_half)
    ir.raise(trap::assumed_semantics, "a sparse pop on AIE2P is taken to place bytes as AIE2 does");
  Value* element_bits = ir.getInt32(is_half ? lane_bits(run) : 8);
  Value* masks = llvm::Constant::getNullValue(run.lanes(128, 8));
  const auto take = [&](Value* at, unsigned half) {
    masks = ir.operation(Opcode::sparse_pop_mask, masks->getType(), {at, masks, ir.getInt32(half)});
    return Lanes(ir, ir.operation(Opcode::sparse_pop, run.lanes(256, 8), {at, element_bits}));
  };
  Value* at = run.kept(next_byte);
  Lanes bytes = take(at, 0);
  if (!is_half) {
    const Lanes rest =
        take(ir.CreateAdd(at, ir.to_word(count(run, Opcode::sparse_pop_size, {at}))), 1);
    bytes = bytes.pick(64, std::identity(), rest);
  }
  run.write(0, File::vector, bytes.value());
  run.write(0, File::mask, Lanes(ir, masks).part(0, bytes.count() / 4).value());
}

// clang-format off
constexpr Meaning rows[] = {
  {"vld?.fill.512",                          nothing,   nullptr, fill,             nothing},
  {"vld?.pop.5??",                           nothing,   nullptr, begin_pop,        pop},
  {"vldb.popx.512",                          nothing,   nullptr, begin_window,     pop_window},
  {"vst.push.*",                             take_item, nullptr, begin_push,       push},
  {"vst.flush.*",                            keep_tail, nullptr, begin_flush,      flush},
  {"vldb.sparse.fill.*|vldb.sparse.reset.*", nothing,   nullptr, fill_sparse,      nothing},
  {"vldb.sparse.p*|vld?.pop.640",            nothing,   nullptr, begin_sparse_pop, pop_sparse},
};
// clang-format on

}  // namespace

std::span<const Meaning> fifo_meanings() { return rows; }

}  // namespace tilesim::binary
