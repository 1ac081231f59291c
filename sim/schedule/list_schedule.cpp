#include "sim/schedule/list_schedule.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "sim/schedule/issue_classes.hpp"

namespace tilesim::schedule {
namespace {

using Kind = MachineInstruction::Kind;

// Accesses further apart than this are in order anyway, and asking about them all is quadratic.
constexpr unsigned ordering_window = 128;

struct Dependence {
  unsigned on;
  int distance;
};

int data_distance(const aie::Issue& writer, const aie::Issue& reader, bool into_accumulator) {
  const bool reads_late = into_accumulator && reader.accumulator_stage > 1;
  const bool bypassed = writer.bypass && reader.bypass && writer.slots == reader.slots &&
                        (reads_late || reader.accumulator_stage == 1);
  const int read_stage = reads_late ? reader.accumulator_stage : 1;
  return std::max(writer.latency - read_stage + 1 - (bypassed ? 1 : 0), 1);
}

bool writes_memory(Kind kind) { return kind == Kind::store || kind == Kind::narrow_store; }
bool uses_memory(Kind kind) { return kind == Kind::load || writes_memory(kind); }
bool uses_modes(Kind kind) { return kind == Kind::reads_modes || kind == Kind::sets_modes; }

std::optional<int> order_distance(const MachineInstruction& earlier,
                                  const MachineInstruction& later, const MayAlias& may_alias) {
  if (uses_modes(earlier.kind) && uses_modes(later.kind)) {
    if (earlier.kind == Kind::sets_modes || later.kind == Kind::sets_modes) return 1;
  }
  if (!uses_memory(earlier.kind) || !uses_memory(later.kind)) return std::nullopt;
  if (earlier.kind == Kind::narrow_store) return issue::narrow_store_distance;
  if (!writes_memory(earlier.kind) && !writes_memory(later.kind)) return std::nullopt;
  if (earlier.origin == later.origin || !may_alias(earlier, later)) return std::nullopt;
  return writes_memory(earlier.kind) ? 1 : 0;
}

class Bundles {
 public:
  unsigned place(const aie::Issue& issue, unsigned earliest) {
    if (issue.slots == aie::slot::none) return earliest;
    for (unsigned cycle = earliest;; ++cycle) {
      if (cycle >= taken_.size()) taken_.resize(cycle + 1);
      const unsigned free = issue.slots & ~taken_[cycle];
      if (free == 0 || (taken_[cycle] & issue.holds) != 0) continue;
      // Of several slots, leave lda, which alone can do the most.
      const unsigned choice = free == aie::slot::lda ? free : free & ~aie::slot::lda;
      taken_[cycle] |= (choice & -choice) | issue.holds;
      return cycle;
    }
  }

 private:
  std::vector<aie::Slots> taken_;
};

}  // namespace

std::uint32_t list_schedule(std::span<const MachineInstruction> block, unsigned first,
                            unsigned last, const MayAlias& may_alias) {
  const std::span region = block.subspan(first, last - first);
  std::vector<std::vector<Dependence>> dependences(region.size());
  for (unsigned index = 0; index < region.size(); ++index) {
    for (const auto& [producer, is_accumulator] : region[index].inputs) {
      if (producer < first) continue;
      dependences[index].push_back(
          {producer - first,
           data_distance(block[producer].issue, region[index].issue, is_accumulator)});
    }
    for (unsigned earlier = index - std::min(index, ordering_window); earlier < index; ++earlier) {
      if (const auto distance = order_distance(region[earlier], region[index], may_alias)) {
        dependences[index].push_back({earlier, *distance});
      }
    }
  }

  std::vector<int> height(region.size());
  for (unsigned index = region.size(); index-- > 0;) {
    for (const auto& [on, distance] : dependences[index]) {
      height[on] = std::max(height[on], height[index] + distance);
    }
  }
  std::vector<unsigned> order(region.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](unsigned index) { return height[index]; });

  // What is read after the region must have been written by its end.
  std::vector<bool> read_later(region.size());
  for (const MachineInstruction& later : block.subspan(last)) {
    for (const auto& input : later.inputs) {
      if (input.producer >= first && input.producer < last)
        read_later[input.producer - first] = true;
    }
  }

  Bundles bundles;
  std::vector<int> cycle(region.size());
  int length = 0;
  for (const unsigned index : order) {
    const MachineInstruction& instruction = region[index];
    const bool jumps = instruction.kind == Kind::call || instruction.kind == Kind::jump;
    int ready = 0;
    for (const auto& [on, distance] : dependences[index]) {
      ready = std::max(ready, cycle[on] + distance);
    }
    // The work that is left fills a jump's delay slots. A call's operands may arrive in them.
    if (jumps) ready = std::max(ready, length) - 1 - static_cast<int>(issue::delay_slots);
    if (instruction.kind == Kind::jump) {
      for (const auto& [on, distance] : dependences[index]) {
        ready = std::max(ready, cycle[on] + distance);
      }
    }
    if (instruction.kind == Kind::event) ready = length;
    cycle[index] = bundles.place(instruction.issue, std::max(ready, 0));

    const bool outlives = instruction.is_live_out || read_later[index];
    const int span = jumps ? 1 + issue::delay_slots : outlives ? instruction.issue.latency : 1;
    length = std::max(length, cycle[index] + std::max(span, 1));
  }
  return length;
}

}  // namespace tilesim::schedule
