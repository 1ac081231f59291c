// Plain loads and stores, and steps of a pointer.
#include "sim/aie/binary/lift/execution.hpp"

namespace tilesim::binary {
namespace {

using aie::encoding::Instruction;

unsigned whole_register(const Instruction& load) { return (load.reg(0).bits + 31) / 32 * 4; }

void load(Execution& run) { run.write(0, run.loaded()); }
void store(Execution& run) { run.store(run.read(0)); }
void only_step(Execution& /*run*/) {}

// clang-format off
constexpr Meaning rows[] = {
  {"lda|vlda|vldb", load, whole_register},
  {"st|vst",        store},
  {"padd*",         only_step},
};
// clang-format on

}  // namespace

std::span<const Meaning> memory_meanings() { return rows; }

}  // namespace tilesim::binary
