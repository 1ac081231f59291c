#include "sim/aie/schedule/bundles.hpp"

#include <algorithm>

#include "sim/aie/schedule/issue_classes.hpp"

namespace tilesim::schedule {
namespace {

namespace slot = aie::slot;

// What slots share, above the bits of the slots themselves. From AIE2Schedule.td and
// AIE2PGenSchedule.td of Xilinx/llvm-aie. That AIE2P's vector ports are all AIE2's is assumed.
enum Unit : std::uint32_t {
  scalar_write_alu = 1 << 6,
  scalar_write_mv = 1 << 7,
  vector_write_lda = 1 << 8,  // The st slot's conversions use it too.
  vector_write_mv = 1 << 9,
  accumulator_write_vec = 1 << 10,
  accumulator_write_mv = 1 << 11,  // Loads use it too.
  accumulator_read = 1 << 12,      // By all but the multiplier's first accumulator.
  vector_read_st = 1 << 13,
  load_unit_a = 1 << 14,
  any_access = 1 << 15,
  narrow_store = 1 << 16,
  scalar_write_lda = 1 << 17,  // AIE2P's scalar multiplier uses it too.
};

constexpr int furthest_claim = 16;  // In cycles after its instruction issues.

std::uint32_t write_port(const MachineBlock& block, const MachineInstruction& writer,
                         aie::Slots from) {
  const bool borrows_port = block.target == aie::Architecture::aie2p &&
                            writer.issue.latency == issue::scalar_multiply.latency;
  switch (block.values[*writer.output].file) {
    case File::scalar:
      if (from == slot::mv) return scalar_write_mv;
      return from == slot::alu && !borrows_port ? scalar_write_alu : scalar_write_lda;
    case File::vector:
      return from == slot::mv ? vector_write_mv : from == slot::ldb ? 0 : vector_write_lda;
    case File::accumulator: return from == slot::vec ? accumulator_write_vec : accumulator_write_mv;
    default: return 0;
  }
}

}  // namespace

Bundles::Bundles(const MachineBlock& block, Hazards hazards, int period)
    : schedule{std::vector<int>(block.code.size()), std::vector<aie::Slots>(block.code.size())},
      block_(block),
      hazards_(hazards),
      period_(period),
      cycles_(period) {}

// Calls `visit(delay, taken, needed)` for the units that it takes, and those that must be free.
template <class Visit>
bool Bundles::all_claims(unsigned instruction, aie::Slots slot, const Visit& visit) const {
  const MachineInstruction& it = block_.code[instruction];
  const auto take = [&](int delay, std::uint32_t units) { return visit(delay, units, units); };
  if (!take(0, slot | it.issue.holds)) return false;
  if (hazards_ == Hazards::slots || it.is_fence()) return true;

  const auto operands_in = [&](File file) {
    return std::ranges::count_if(it.inputs, [&](const Input& input) {
      return !input.continues && block_.values[input.value].file == file;
    });
  };
  const bool gathers = it.has(aie::Effect::gathers);
  const bool accesses = it.uses_memory() || it.has(Kind::spill);
  const bool multiplies = slot == slot::vec;
  if (it.output && !take(it.issue.latency - 1, write_port(block_, it, slot))) return false;
  if (operands_in(File::accumulator) > multiplies &&
      !take(it.issue.accumulator_stage - 1, accumulator_read))
    return false;
  if ((gathers || slot == slot::st) && operands_in(File::vector) != 0 && !take(0, vector_read_st))
    return false;
  if ((gathers || (accesses && slot == slot::lda)) && !take(0, load_unit_a)) return false;
  if (!it.has(Kind::narrow_store)) return !accesses || visit(0, any_access, narrow_store);
  for (int delay = 0; delay < issue::narrow_store_distance; ++delay) {
    if (!visit(delay, narrow_store, narrow_store | any_access)) return false;
  }
  return true;
}

std::optional<aie::Slots> Bundles::room(unsigned instruction, int cycle) const {
  const MachineInstruction& it = block_.code[instruction];
  if (it.issue.slots == slot::none) return slot::none;
  const auto at = [&](int delay) {
    const std::size_t index = index_of(cycle + delay);
    return index < cycles_.size() ? cycles_[index] : Cycle();
  };
  // Peano keeps two loads from one object apart, since they would meet in its bank.
  if (hazards_ == Hazards::all && it.object != nullptr &&
      std::ranges::count(at(0).loaded, it.object) != 0)
    return std::nullopt;
  const auto is_free = [&](int delay, std::uint32_t, std::uint32_t needed) {
    return (at(delay).units & needed) == 0;
  };
  for (const aie::Slots slot : slot_preference) {
    if ((it.issue.slots & slot) != 0 && all_claims(instruction, slot, is_free)) return slot;
  }
  return std::nullopt;
}

bool Bundles::place(unsigned instruction, int cycle) {
  const std::optional<aie::Slots> slot = room(instruction, cycle);
  if (!slot) return false;
  schedule.cycles[instruction] = cycle;
  schedule.slots[instruction] = *slot;
  if (*slot == slot::none) return true;
  cycles_.resize(std::max(cycles_.size(), index_of(cycle) + 1));
  if (const llvm::Value* object = block_.code[instruction].object)
    cycles_[index_of(cycle)].loaded[*slot == slot::ldb] = object;
  return all_claims(instruction, *slot, [&](int delay, std::uint32_t taken, std::uint32_t) {
    cycles_[index_of(cycle + delay)].units |= taken;
    return true;
  });
}

std::size_t Bundles::index_of(int cycle) const {
  return period_ == 0 ? furthest_claim - cycle : (cycle % period_ + period_) % period_;
}

}  // namespace tilesim::schedule
