// Plain loads and stores, and steps of a pointer.
#include <llvm/Analysis/VectorUtils.h>

#include "sim/aie/binary/lift/execution.hpp"

namespace tilesim::binary {
namespace {

using aie::encoding::Instruction;
using enum llvm::Instruction::CastOps;

unsigned whole_register(const Instruction& load) { return (load.reg(0).bits + 31) / 32 * 4; }

template <unsigned bytes>
unsigned exactly(const Instruction& /*load*/) {
  return bytes;
}

void load(Execution& run) { run.write(0, run.loaded(), run.loaded_origin()); }
void store(Execution& run) { run.store(run.read(0), run.origin(0)); }

template <llvm::Instruction::CastOps extension>
void load_part_word(Execution& run) {
  run.write(0, run.ir.CreateCast(extension, run.loaded(), run.ir.getInt32Ty()));
}

template <unsigned bits>
void store_part_word(Execution& run) {
  run.store(run.ir.CreateTrunc(run.read(0), run.ir.getIntNTy(bits)));
}

// The high half becomes zeros.
void load_half(Execution& run) {
  Value* low = run.loaded();
  run.write(0,
            llvm::concatenateVectors(run.ir, {low, llvm::Constant::getNullValue(low->getType())}));
}

void store_half(Execution& run) {
  run.store(run.ir.CreateShuffleVector(run.read(0), llvm::createSequentialMask(0, 4, 0)));
}

void only_step(Execution& /*run*/) {}

// clang-format off
constexpr Meaning rows[] = {
  {"lda|vlda|vldb",     load,                 whole_register},
  {"lda.s8",            load_part_word<SExt>, exactly<1>},
  {"lda.u8",            load_part_word<ZExt>, exactly<1>},
  {"lda.s16",           load_part_word<SExt>, exactly<2>},
  {"lda.u16",           load_part_word<ZExt>, exactly<2>},
  {"vlda.128|vldb.128", load_half,            exactly<16>},
  {"st|vst",            store},
  {"st.s8",             store_part_word<8>},
  {"st.s16",            store_part_word<16>},
  {"vst.128",           store_half},
  {"padd*",             only_step},
};
// clang-format on

}  // namespace

std::span<const Meaning> memory_meanings() { return rows; }

}  // namespace tilesim::binary
