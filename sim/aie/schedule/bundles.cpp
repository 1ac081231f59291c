#include "sim/aie/schedule/bundles.hpp"

#include <algorithm>

#include "sim/aie/schedule/issue_classes.hpp"

namespace tilesim::schedule {
namespace {

bool reaches_memory(const MachineInstruction& instruction) {
  return instruction.uses_memory() || instruction.kind == Kind::spill;
}

bool assign(std::span<const MachineInstruction> code, std::span<const unsigned> bundle,
            unsigned taken, aie::Slots* chosen) {
  if (bundle.empty()) return true;
  const aie::Issue& issue = code[bundle.front()].issue;
  if ((taken & issue.holds) != 0) return false;
  for (unsigned free = issue.slots & ~taken; free != 0; free &= free - 1) {
    *chosen = free & -free;
    if (assign(code, bundle.subspan(1), taken | *chosen | issue.holds, chosen + 1)) return true;
  }
  return false;
}

}  // namespace

std::optional<std::vector<aie::Slots>> assign_slots(std::span<const MachineInstruction> code,
                                                    std::span<const unsigned> bundle) {
  std::vector<aie::Slots> chosen(bundle.size());
  if (!assign(code, bundle, 0, chosen.data())) return std::nullopt;
  return chosen;
}

std::vector<unsigned> Bundles::blockers(unsigned instruction, int cycle) const {
  const MachineInstruction& newcomer = code_[instruction];
  if (newcomer.issue.slots == aie::slot::none) return {};
  std::vector<unsigned> blockers;
  std::vector<unsigned> staying{instruction};
  for (const unsigned other : at(cycle)) {
    staying.push_back(other);
    // Peano keeps two loads from one object apart, since they would meet in its bank.
    if ((newcomer.object != nullptr && code_[other].object == newcomer.object) ||
        !assign_slots(code_, staying)) {
      blockers.push_back(other);
      staying.pop_back();
    }
  }
  for (int gap = 1; reaches_memory(newcomer) && gap < issue::narrow_store_distance; ++gap) {
    for (const unsigned other : at(cycle - gap)) {
      if (code_[other].kind == Kind::narrow_store) blockers.push_back(other);
    }
    for (const unsigned other : at(cycle + gap)) {
      if (newcomer.kind == Kind::narrow_store && reaches_memory(code_[other]))
        blockers.push_back(other);
    }
  }
  return blockers;
}

void Bundles::place(unsigned instruction, int cycle) {
  if (code_[instruction].issue.slots == aie::slot::none) return;
  if (period_ == 0 && cycle >= std::ssize(bundles_)) bundles_.resize(cycle + 1);
  bundles_[cycle % bundles_.size()].push_back(instruction);
}

void Bundles::remove(unsigned instruction, int cycle) {
  if (!bundles_.empty()) std::erase(bundles_[cycle % bundles_.size()], instruction);
}

std::span<const unsigned> Bundles::at(int cycle) const {
  if (period_ != 0) return bundles_[(cycle % period_ + period_) % period_];
  if (cycle < 0 || cycle >= std::ssize(bundles_)) return {};
  return bundles_[cycle];
}

}  // namespace tilesim::schedule
