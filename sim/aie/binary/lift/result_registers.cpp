#include "sim/aie/binary/lift/result_registers.hpp"

#include <fmt/format.h>

#include <bit>

#include "sim/aie/binary/calling_convention.hpp"
#include "sim/aie/binary/lift/register_access.hpp"

namespace tilesim::binary {
namespace {

// A bit for each of r0 to r7 that is read before it is written. Its entry's block loads just those.
unsigned scalars_read(CoreBuilder& ir, std::uint32_t entry, const llvm::Function& lifted) {
  const auto& choice = llvm::cast<llvm::SwitchInst>(*lifted.getEntryBlock().getTerminator());
  unsigned read = 0;
  for (const llvm::Instruction& instruction :
       *choice.findCaseValue(ir.getInt32(entry))->getCaseSuccessor()) {
    const std::optional<Span> span = registers_at(instruction);
    if (!span || !llvm::isa<llvm::LoadInst>(instruction)) continue;
    for (unsigned index = 0; index < scalar_arguments; ++index) {
      const MachineRegister& scalar = ir.registers.named(fmt::format("r{}", index));
      if (ir.registers.runs(scalar).front().offset - span->first < span->size) read |= 1U << index;
    }
  }
  return read;
}

}  // namespace

void skip_result_registers(CoreBuilder& ir, Value* start, std::uint32_t entry,
                           const llvm::Function& lifted) {
  const unsigned read = scalars_read(ir, entry, lifted);
  if (read == 0) return;
  const unsigned last = first_scalar_word + std::bit_width(read) - 1;
  const auto load = [&](unsigned word) { return ir.CreateLoad(ir.getInt64Ty(), ir.word(word)); };
  for (int skipped = 0; skipped < std::min(std::countr_zero(read), 2); ++skipped) {
    Value* is_short = ir.CreateAnd(ir.CreateICmpEQ(start, ir.getInt32(entry)),
                                   ir.CreateICmpEQ(load(last), ir.getInt64(no_argument)));
    ir.when(is_short, [&] {
      for (unsigned word = last; word > first_scalar_word; --word)
        ir.CreateStore(load(word - 1), ir.word(word));
    });
  }
}

}  // namespace tilesim::binary
