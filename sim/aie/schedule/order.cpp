#include "sim/aie/schedule/order.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <set>

#include "sim/aie/schedule/list_schedule.hpp"

namespace tilesim::schedule {

void sink_loads(MachineBlock& block, Aliasing& aliasing) {
  const std::vector<int> producers = block.producers();
  std::vector<MachineInstruction> code;
  std::set<unsigned> waiting;
  const std::function<void(unsigned)> emit = [&](unsigned index) {
    waiting.erase(index);
    for (const Input& input : block.code[index].inputs) {
      if (waiting.contains(producers[input.value])) emit(producers[input.value]);
    }
    code.push_back(block.code[index]);
  };
  for (unsigned index = 0; index < block.code.size(); ++index) {
    const MachineInstruction& next = block.code[index];
    // What only rearranges waiting values can wait with them.
    const bool frees_nothing = std::ranges::all_of(next.inputs, [&](const Input& input) {
      return block.values[input.value].file == File::scalar || producers[input.value] < 0 ||
             waiting.contains(producers[input.value]);
    });
    if (next.output && block.values[*next.output].file != File::scalar &&
        (next.kind == Kind::load || (next.is_pure() && next.issue.slots == aie::slot::mv)) &&
        frees_nothing) {
      waiting.insert(index);
      continue;
    }
    const bool orders_loads =
        next.writes_memory() || next.kind == Kind::sets_modes || next.kind >= Kind::event;
    for (const unsigned load : orders_loads ? waiting : std::set<unsigned>()) {
      const MachineInstruction& earlier = block.code[load];
      if (waiting.contains(load) &&
          (!next.writes_memory() ||
           (earlier.uses_memory() && aliasing.may_alias(*earlier.origin, *next.origin)))) {
        emit(load);
      }
    }
    emit(index);
  }
  while (!waiting.empty()) emit(*waiting.begin());
  block.code = std::move(code);
}

void follow_schedule(MachineBlock& block, const Edges& edges) {
  // From the bottom up, each instruction goes as late as its readers allow.
  const int count = block.code.size();
  MachineBlock mirrored{{block.code.rbegin(), block.code.rend()}, {}};
  Edges backward;
  for (const Edge& edge : edges) {
    if (edge.distance != 0) continue;
    backward.push_back({count - 1 - edge.to, count - 1 - edge.from, std::max(edge.latency, 0)});
  }
  const std::vector<int> from_end = list_schedule(mirrored, backward, std::vector<int>(count));

  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{},
                           [&](int index) { return from_end[count - 1 - index]; });
  for (int position = 0; position < count; ++position) {
    block.code[position] = std::move(mirrored.code[count - 1 - order[position]]);
  }
}

}  // namespace tilesim::schedule
