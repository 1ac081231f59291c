// Locks, streams, the cascade and the tile's registers, which only a core in an array has.
#include "sim/aie/binary/lift/execution.hpp"

namespace tilesim::binary {
namespace {

using aie::Opcode;

constexpr unsigned cascade_bits = 512;

// Each of these may wait, so the clock must be right.
Value* reach_array(Execution& run, Opcode opcode, llvm::Type* result,
                   llvm::ArrayRef<Value*> operands) {
  run.settle_clock();
  return run.ir.operation(opcode, result, operands);
}

template <Opcode opcode>
void use_lock(Execution& run) {
  CoreBuilder& ir = run.ir;
  Value* is_enabled = run.operand_count() == 3 ? ir.CreateAnd(run.read(2), 1) : ir.getInt32(1);
  reach_array(run, opcode, ir.getVoidTy(), {run.read(0), run.read(1), is_enabled});
}

void get_stream(Execution& run) {
  run.write(0, reach_array(run, Opcode::get_stream, run.ir.getInt32Ty(), {}));
}

// The mnemonic or r28 says whether the word ends its packet.
void put_stream(Execution& run) {
  CoreBuilder& ir = run.ir;
  Value* is_last = run.operand_count() == 2 ? ir.CreateAnd(run.read(1), 1)
                                            : ir.getInt32(run.outline.matches("mov.tlast"));
  reach_array(run, Opcode::put_stream, ir.getVoidTy(), {run.read(0), is_last});
}

Value* cascade_word(Execution& run) {
  return reach_array(run, Opcode::get_cascade, run.lanes(cascade_bits, 32),
                     {run.ir.read("crscden")});
}

void get_cascade(Execution& run) { run.write(0, cascade_word(run)); }

template <unsigned part>
void get_cascade_part(Execution& run) {
  CoreBuilder& ir = run.ir;
  ir.raise(trap::assumed_semantics,
           "the rest of an accumulator that takes one word of the cascade is taken as zeros");
  llvm::Type* whole = run.lanes(run.bits_of(0), 32);
  run.write(0, ir.CreateInsertVector(whole, llvm::Constant::getNullValue(whole), cascade_word(run),
                                     ir.getInt64(part * cascade_bits / 32)));
}

void put_cascade(Execution& run) {
  reach_array(run, Opcode::put_cascade, run.ir.getVoidTy(), {run.read(0), run.ir.read("crmcden")});
}

void keep_address(Execution& run) {
  run.kept(0) = run.ir.CreateAnd(run.generate_address(), aie::Pointer::address_mask);
}

void read_register(Execution& run) {
  run.write(0, reach_array(run, Opcode::read_tile_memory, run.ir.getInt32Ty(), {run.kept(0)}));
}

void write_register(Execution& run) {
  reach_array(run, Opcode::write_tile_memory, run.ir.getVoidTy(), {run.kept(0), run.read(0)});
}

// clang-format off
constexpr Meaning rows[] = {
  {"acq*",                       use_lock<Opcode::acquire_lock>},
  {"rel*",                       use_lock<Opcode::release_lock>},
  {"mov r, ss",                  get_stream},
  {"mov ms, *|mov.tlast",        put_stream},
  {"vmov *, scd",                get_cascade},
  {"vmov.lo|vmov.0",             get_cascade_part<0>},
  {"vmov.hi|vmov.1",             get_cascade_part<1>},
  {"vmov.2",                     get_cascade_part<2>},
  {"vmov.3",                     get_cascade_part<3>},
  {"vmov *, scd, *",             refuse},  // Nothing public says what r31 counts.
  {"vmov mcd, *",                put_cascade},
  {"lda.tm",                     read_register,  nullptr, keep_address},
  {"st.tm",                      write_register, nullptr, keep_address},
};
// clang-format on

}  // namespace

std::span<const Meaning> port_meanings() { return rows; }

}  // namespace tilesim::binary
