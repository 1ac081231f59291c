#include "sim/aie/schedule/list_schedule.hpp"

#include <algorithm>
#include <queue>

#include "sim/aie/schedule/bundles.hpp"
#include "sim/aie/schedule/issue_classes.hpp"

namespace tilesim::schedule {

std::vector<int> list_schedule(const MachineBlock& block, const Edges& edges,
                               std::vector<int> release) {
  const int count = block.code.size();
  std::vector<std::vector<Edge>> leaving(count);
  std::vector<unsigned> waits_for(count);
  for (const Edge& edge : edges) {
    if (edge.distance != 0) continue;
    leaving[edge.from].push_back(edge);
    ++waits_for[edge.to];
  }
  std::vector<int> height(count);
  for (int index = count - 1; index >= 0; --index) {
    height[index] = block.code[index].issue.latency;
    for (const Edge& edge : leaving[index]) {
      height[index] = std::max(height[index], height[edge.to] + edge.latency);
    }
  }

  // By height, then by how many wait for it, and then in program order.
  std::priority_queue<std::tuple<int, std::size_t, int>> ready;
  const auto make_ready = [&](int index) {
    ready.emplace(height[index], leaving[index].size(), -index);
  };
  for (int index = 0; index < count; ++index) {
    if (waits_for[index] == 0) make_ready(index);
  }
  std::vector<int> cycles = std::move(release);
  Bundles bundles(block.code);
  while (!ready.empty()) {
    const int index = -std::get<2>(ready.top());
    ready.pop();
    while (!bundles.blockers(index, cycles[index]).empty()) ++cycles[index];
    bundles.place(index, cycles[index]);
    for (const Edge& edge : leaving[index]) {
      cycles[edge.to] = std::max(cycles[edge.to], cycles[index] + edge.latency);
      if (--waits_for[edge.to] == 0) make_ready(edge.to);
    }
  }
  return cycles;
}

int length_of(const MachineBlock& block, std::span<const int> cycles) {
  int length = 0;
  for (unsigned index = 0; index < cycles.size(); ++index) {
    if (block.code[index].issue.slots == aie::slot::none) continue;
    length = std::max(
        length, cycles[index] + 1 + (block.code[index].has_delay_slots() ? issue::delay_slots : 0));
  }
  return length;
}

}  // namespace tilesim::schedule
