#include "sim/aie/schedule/order.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "sim/aie/schedule/bundles.hpp"
#include "sim/aie/schedule/issue_classes.hpp"
#include "sim/aie/schedule/liveness.hpp"

namespace tilesim::schedule {
namespace {

// From AIEMachineScheduler.cpp of Xilinx/llvm-aie: a file is nearly full with so many values free.
constexpr int spare_values = 2;
constexpr unsigned most_candidates = 256;

constexpr File files[] = {File::scalar, File::vector, File::accumulator, File::load_fifo,
                          File::store_fifo};
using Pressure = std::array<int, std::size(files)>;

// The registers in use as a block is walked from its end.
class PressureTracker {
 public:
  PressureTracker(const MachineBlock& block, aie::Architecture target)
      : block_(block), target_(target), is_live_(block.values.size()) {
    const std::vector<LiveRange> ranges = live_ranges(block);
    for (unsigned value = 0; value < ranges.size(); ++value) {
      is_live_[value] = ranges[value].end > std::ssize(block.code);
      if (is_live_[value]) add(now, value, 1);
    }
  }

  [[nodiscard]] Pressure change(unsigned index) const {
    const MachineInstruction& instruction = block_.code[index];
    Pressure change{};
    if (instruction.output && is_live_[*instruction.output]) add(change, *instruction.output, -1);
    for (const Input& input : instruction.inputs) {
      const bool is_first =
          &*std::ranges::find(instruction.inputs, input.value, &Input::value) == &input;
      if (!is_live_[input.value] && is_first) add(change, input.value, 1);
    }
    return change;
  }

  void pass(unsigned index) {
    std::ranges::transform(now, change(index), now.begin(), std::plus());
    if (const auto output = block_.code[index].output) is_live_[*output] = false;
    for (const Input& input : block_.code[index].inputs) is_live_[input.value] = true;
  }

  Pressure now{};

 private:
  void add(Pressure& to, unsigned value, int sign) const {
    for (unsigned at = 0; at < to.size(); ++at)
      to[at] += sign * parts_of(block_.values[value], files[at], target_);
  }

  const MachineBlock& block_;
  aie::Architecture target_;
  std::vector<bool> is_live_;
};

// Goes up a cycle at a time. Of what is ready it takes the last, unless registers are short.
class Orderer {
 public:
  Orderer(const MachineBlock& block, const Edges& edges, aie::Architecture target)
      : graph_(block.code.size(), edges),
        bundles_(block, Bundles::Hazards::ports),
        pressure_(block, target),
        waits_for_(graph_.successor_counts()),
        ready_(block.code.size()) {
    PressureTracker as_written = pressure_;
    for (unsigned index = block.code.size(); index-- > 0;) {
      if (waits_for_[index] == 0) released_.insert(index);
      as_written.pass(index);
      for (unsigned at = 0; at < peak_.size(); ++at)
        peak_[at] = std::max(peak_[at], as_written.now[at]);
    }
    for (unsigned at = 0; at < limit_.size(); ++at) {
      limit_[at] = capacity(files[at], target);
      threshold_[at] = limit_[at] - std::max(peak_[at] - limit_[at], 0);
    }
  }

  std::vector<unsigned> run() {
    std::vector<unsigned> order;
    while (!released_.empty()) {
      const std::optional<unsigned> next = pick();
      if (!next) {
        ++height_;
        continue;
      }
      order.push_back(*next);
      released_.erase(*next);
      bundles_.place(*next, -height_);
      pressure_.pass(*next);
      for (const Edge& edge : graph_.entering[*next]) {
        ready_[edge.from] = std::max(ready_[edge.from], height_ + edge.latency);
        if (--waits_for_[edge.from] == 0) released_.insert(edge.from);
      }
    }
    std::ranges::reverse(order);
    return order;
  }

 private:
  [[nodiscard]] bool is_tight(unsigned at, int change) const {
    return pressure_.now[at] + spare_values * std::abs(change) >= threshold_[at];
  }

  // The less, the sooner it is taken.
  [[nodiscard]] std::array<int, 3> cost(const Pressure& change) const {
    std::array<int, 3> cost{};
    for (unsigned at = 0; at < change.size(); ++at) {
      const auto growth_over = [&](int level) {
        return std::max(pressure_.now[at] + change[at], level) - std::max(pressure_.now[at], level);
      };
      cost[0] += growth_over(limit_[at]);
      cost[1] += is_tight(at, change[at]) ? change[at] : 0;
      cost[2] += std::max(growth_over(peak_[at]), 0);
    }
    return cost;
  }

  [[nodiscard]] std::optional<unsigned> pick() const {
    std::vector<std::pair<unsigned, Pressure>> available;
    std::array<bool, std::size(files)> relief_is_coming{};
    bool is_any_waiting = false;
    for (const unsigned index : released_ | std::views::take(most_candidates)) {
      const Pressure change = pressure_.change(index);
      if (ready_[index] <= height_ && bundles_.room(index, -height_)) {
        available.emplace_back(index, change);
        continue;
      }
      is_any_waiting = true;
      for (unsigned at = 0; at < change.size(); ++at) relief_is_coming[at] |= change[at] < 0;
    }
    std::erase_if(available, [&](const auto& candidate) {
      const Pressure& change = candidate.second;
      const unsigned at = std::ranges::max_element(change) - change.begin();
      // Assumed: the order spills no more than the source's own. Without this, a long
      // unrolled block would get a frame that no object of Peano's has shown.
      if (change[at] > 0 && is_any_waiting &&
          pressure_.now[at] + change[at] > std::max(limit_[at], peak_[at]))
        return true;
      return change[at] > 0 && relief_is_coming[at] &&
             pressure_.now[at] + (spare_values + 1) * change[at] >= threshold_[at];
    });
    if (available.empty()) return std::nullopt;
    return std::ranges::min(available, {}, [&](const auto& it) { return cost(it.second); }).first;
  }

  Graph graph_;
  Bundles bundles_;
  PressureTracker pressure_;
  Pressure peak_{}, limit_{}, threshold_{};
  std::vector<unsigned> waits_for_;
  std::vector<int> ready_;
  std::set<unsigned, std::greater<>> released_;
  int height_ = 0;
};

// A pointer is added to in place, so its register is taken from the move that starts it.
unsigned first_writer(const MachineBlock& block, const std::vector<int>& producers,
                      unsigned writer) {
  const MachineInstruction& instruction = block.code[writer];
  if (instruction.issue.slots != issue::pointer_add.slots || instruction.inputs.empty())
    return writer;
  const int before = producers[instruction.inputs.front().value];
  return before >= 0 && block.values[instruction.inputs.front().value].file == File::pointer
             ? first_writer(block, producers, before)
             : writer;
}

}  // namespace

void order_for_allocation(MachineBlock& block, Edges edges, aie::Architecture target) {
  // A move may yet vanish, so it takes no time.
  MachineBlock seen = block;
  for (MachineInstruction& instruction : seen.code) {
    if (instruction.is_move()) instruction.issue = {};
  }
  for (Edge& edge : edges) {
    if (block.code[edge.from].is_move()) edge.latency = std::min(edge.latency, 0);
  }
  std::vector<MachineInstruction> code;
  for (const unsigned index : Orderer(seen, edges, target).run())
    code.push_back(std::move(block.code[index]));
  block.code = std::move(code);
}

void add_variable_edges(MachineBlock& block, Edges& edges) {
  const std::vector<int> producers = block.producers();
  const unsigned count = block.values.size();
  for (unsigned variable = 0; variable < count; ++variable) {
    std::vector<unsigned> readers;
    for (unsigned index = 0;
         !block.values[variable].carried_from.empty() && index < block.code.size(); ++index) {
      if (std::ranges::count(block.code[index].inputs, variable, &Input::value) != 0)
        readers.push_back(index);
    }
    for (unsigned at = 0; at < block.values[variable].carried_from.size(); ++at) {
      const unsigned source = block.values[variable].carried_from[at];
      const Value next = block.values[source];
      if (producers[source] < 0 || next.file == File::none) continue;
      unsigned writer = producers[source];
      const unsigned first = first_writer(block, producers, writer);
      const llvm::BitVector after = Graph(block.code.size(), edges).reached_from(first);
      const bool copies = llvm::any_of(readers, [&](unsigned reader) { return after[reader]; });
      if (!copies) writer = first;
      if (copies) {
        const unsigned copy = block.add_value({next.file, next.bytes});
        block.values[variable].carried_from[at] = copy;
        block.code.push_back(copy_of(block, source, copy, block.code[writer]));
        edges.push_back({writer, static_cast<unsigned>(block.code.size() - 1),
                         block.code[writer].issue.latency});
        writer = block.code.size() - 1;
        for (unsigned index = 0; index < writer; ++index) {
          if (block.code[index].has(Kind::jump)) edges.push_back({writer, index, 0});
        }
      }
      for (const unsigned reader : readers) {
        if (reader != writer) edges.push_back({reader, writer, 0, 0, Edge::Kind::register_reuse});
      }
    }
  }
}

}  // namespace tilesim::schedule
