#include "sim/aie/schedule/swing.hpp"

#include <algorithm>

#include "sim/aie/schedule/bundles.hpp"
#include "sim/aie/schedule/ii_bounds.hpp"

namespace tilesim::schedule {

SwingScheduler::SwingScheduler(const MachineBlock& block, const Edges& edges)
    : graph_(block, edges),
      least_ii_(
          std::max(slot_bound(graph_.nodes).ii, recurrence_bound(graph_.nodes, graph_.edges).ii)) {
  if (least_ii_ <= max_first_pipeliner_ii)
    orders_ = {swing_order(graph_, least_ii_), top_down_order(graph_)};
}

std::vector<std::vector<int>> SwingScheduler::schedules(int ii) const {
  std::vector<std::vector<int>> found;
  for (const std::vector<unsigned>& order : orders_) {
    if (auto cycles = place(order, ii)) found.push_back(std::move(*cycles));
  }
  return found;
}

std::optional<std::vector<int>> SwingScheduler::place(const std::vector<unsigned>& order,
                                                      int ii) const {
  Bundles bundles(graph_.nodes, Bundles::Hazards::slots, ii);
  std::vector<int>& cycles = bundles.schedule.cycles;
  std::vector<bool> is_placed(order.size());
  int first = INT_MAX;
  for (const unsigned node : order) {
    int early = INT_MIN, late = INT_MAX;
    bool follows = false, leads = false;
    for (const Edge& edge : graph_.edges) {
      // Between trips, memory only limits a node, and does not draw it.
      const bool draws = edge.distance == 0 || graph_.is_phi(edge.to);
      if (edge.to == node && is_placed[edge.from]) {
        early = std::max(early, cycles[edge.from] + edge.weight(ii));
        follows |= draws;
      }
      if (edge.from == node && is_placed[edge.to]) {
        late = std::min(late, cycles[edge.to] - edge.weight(ii));
        leads |= draws;
      }
    }
    if (follows) late = std::min(late, early + ii - 1);
    const int step = leads && (!follows || graph_.is_phi(node)) ? -1 : 1;
    const int wanted = (first == INT_MAX ? 0 : first) + graph_.earliest[node];
    int cycle = step < 0  ? late
                : follows ? early
                          : std::clamp(wanted, early, std::max(early, late));
    for (int tries = 0; cycle < early || cycle > late || !bundles.place(node, cycle);
         cycle += step) {
      if (++tries == ii) return std::nullopt;
    }
    first = std::min(first, cycle);
    is_placed[node] = true;
  }
  for (int& cycle : cycles) cycle -= first;
  return std::vector(cycles.begin() + graph_.phis, cycles.end());
}

}  // namespace tilesim::schedule
