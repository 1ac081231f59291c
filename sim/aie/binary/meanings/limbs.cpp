#include "sim/aie/binary/meanings/limbs.hpp"

namespace tilesim::binary {
namespace {

using aie::encoding::Instruction;
using aie::encoding::Outline;
using aie::encoding::RegisterUnits;

constexpr unsigned horizon = 64;  // In bundles.

struct Later {
  Instruction instruction;
  Outline outline;
  unsigned distance;
  RegisterUnits reads = {}, writes = {};
};

// In a loop, the next trip follows: a pipelined one may use a value there.
std::vector<Later> instructions_after(const CoreBuilder& ir) {
  const std::optional<std::size_t> loop = ir.survey.loop_of(ir.address);
  std::vector<Later> all;
  std::uint32_t address = ir.address;
  for (unsigned distance = 1; distance <= horizon; ++distance) {
    const bool goes_round = loop && address == ir.survey.loops[*loop].last;
    address = goes_round ? ir.survey.loops[*loop].first : ir.program.skip(address, 1);
    const auto bundle = ir.program.decode(address);
    if (!bundle || ir.survey.functions.contains(address)) break;
    for (const Instruction& instruction : bundle->instructions()) {
      Later& later = all.emplace_back(instruction, Outline(instruction), distance);
      for (const auto& [index, operand] : llvm::enumerate(instruction.form->operands)) {
        if (operand.registers == nullptr) continue;
        (operand.written ? later.writes : later.reads) |= instruction.reg(index).units;
      }
    }
  }
  return all;
}

// A multiply's next limb comes from what is left when a `vmsc.f` has taken this one off the floats.
bool has_a_residual(const Execution& narrowing, std::span<const Later> all) {
  const RegisterUnits& floats = narrowing.instruction.reg(1).units;
  RegisterUnits limb = narrowing.instruction.reg(0).units;
  unsigned overwritten = horizon;
  for (const auto& [instruction, outline, distance, reads, writes] : all) {
    if (distance > overwritten) break;
    const bool reads_limb = (reads & limb).any();
    if (reads_limb && outline.matches("vmsc.f") && (reads & floats).any()) return true;
    if (reads_limb && outline.matches("vmov|vsel.*")) limb |= writes;
    if ((writes & floats).any()) {
      overwritten =
          std::min(overwritten, distance + itinerary_of(narrowing.target(), outline).result);
    }
  }
  return false;
}

// A comparison narrows a difference, only to compare it with zero.
bool is_only_compared(const Execution& narrowing, std::span<const Later> all) {
  RegisterUnits narrowed = narrowing.instruction.reg(0).units;
  bool is_compared = false;
  for (const Later& later : all) {
    const bool is_reader = (later.reads & narrowed).any();
    if (is_reader && !later.outline.matches("vmov|vlt.bf16|vge.bf16")) return false;
    is_compared |= is_reader && !later.outline.matches("vmov");
    // Until then, a write may be one that lands after the comparison has read.
    if (is_compared) narrowed &= ~later.writes;
    if (is_reader && later.outline.matches("vmov")) narrowed |= later.writes;
  }
  return is_compared;
}

}  // namespace

bool makes_a_limb(const Execution& narrowing) {
  const std::vector<Later> all = instructions_after(narrowing.ir);
  return has_a_residual(narrowing, all) || is_only_compared(narrowing, all);
}

}  // namespace tilesim::binary
