// The orders in which the first pipeliner places a loop's nodes. They follow MachinePipeliner.cpp
// and AIEBasePipelinerLoopInfo.cpp of Xilinx/llvm-aie, since every tie that they break moves an II.
#include <llvm/ADT/SetVector.h>

#include <algorithm>
#include <ranges>

#include "sim/aie/schedule/ii_bounds.hpp"
#include "sim/aie/schedule/swing_graph.hpp"

namespace tilesim::schedule {
namespace {

using llvm::BitVector;
using Nodes = llvm::SmallSetVector<unsigned, 8>;

// From this least II on, recurrences that are all short and shallow get no precedence.
constexpr int large_loop_ii = 17, short_recurrence_ii = 2;

// The edges of one trip, and those into phis, with no distance. `turn` may change each.
template <class Turn>
Graph flattened(const SwingGraph& graph, const Turn& turn) {
  Edges edges;
  for (Edge edge : graph.edges) {
    if (edge.distance != 0 && !graph.is_phi(edge.to)) continue;
    turn(edge);
    edge.distance = 0;
    edges.push_back(edge);
  }
  return {graph.nodes.code.size(), edges};
}

// There, a phi comes before what overwrites it.
void point_down(Edge& edge) {
  if (edge.distance != 0) std::swap(edge.from, edge.to);
}

class SwingOrder {
 public:
  SwingOrder(const SwingGraph& graph, int least_ii)
      : graph_(graph),
        count_(graph.nodes.code.size()),
        cyclic_(flattened(graph, [](Edge&) {})),
        downward_(flattened(graph, point_down)),
        depths_(downward_.depths()),
        heights_(downward_.heights()),
        chains_(Graph(count_, graph.edges).heights()),
        is_ordered_(count_) {
    for (unsigned node = 0; node < count_; ++node) chains_[node] += graph.earliest[node];
    Edges instant = graph.edges;
    std::erase_if(instant, [](const Edge& edge) { return edge.latency != 0; });
    for (Edge& edge : instant) edge.latency = 1;
    instant_depths_ = Graph(count_, instant).depths();
    instant_heights_ = Graph(count_, instant).heights();

    const std::vector<BitVector> sets = with_the_rest(recurrences(least_ii));
    for (const BitVector& set : sets) add(set, sets.size() == 1);
  }

  std::vector<unsigned> order;

 private:
  // The longest first, then the one that can move least, and then the deepest.
  [[nodiscard]] std::vector<BitVector> recurrences(int least_ii) const {
    Edges all = graph_.edges;
    for (Edge& edge : all) edge.distance = 0;
    const Graph circuits(count_, all);
    std::vector<BitVector> reached(count_);
    for (unsigned node = 0; node < count_; ++node) reached[node] = circuits.reached_from(node);

    std::vector<std::pair<std::array<int, 3>, BitVector>> found;
    BitVector seen(count_);
    bool matter = least_ii < large_loop_ii;
    for (unsigned node = 0; node < count_; ++node) {
      if (seen[node] || !reached[node][node]) continue;
      BitVector members(count_);
      int shortest_chain = INT_MAX, depth = 0;
      for (const unsigned other : reached[node].set_bits()) {
        if (!reached[other][node]) continue;
        members.set(other);
        shortest_chain = std::min(shortest_chain, chains_[other]);
        depth = std::max(depth, depths_[other]);
      }
      seen |= members;
      if (members.count() == 1) continue;
      Edges inside = graph_.edges;
      std::erase_if(inside,
                    [&](const Edge& edge) { return !members[edge.from] || !members[edge.to]; });
      const int ii = recurrence_bound(graph_.nodes, inside).ii;
      matter |= ii > short_recurrence_ii || depth > least_ii;
      found.push_back({{ii, shortest_chain, depth}, members});
    }
    if (!matter) return {};
    std::ranges::stable_sort(found, std::greater(), [](const auto& it) { return it.first; });
    const auto sets = found | std::views::values;
    return {sets.begin(), sets.end()};
  }

  // Each recurrence takes along the paths that join it to earlier ones. Then come what hangs below
  // them all, what hangs above, and each other connected part.
  [[nodiscard]] std::vector<BitVector> with_the_rest(std::vector<BitVector> sets) const {
    std::vector<BitVector> below(count_);
    for (unsigned node = 0; node < count_; ++node) below[node] = cyclic_.reached_from(node);
    BitVector taken(count_);
    const auto add_paths = [&](const BitVector& from, const BitVector& to, BitVector& set) {
      for (const unsigned start : from.set_bits()) {
        for (const unsigned node : below[start].set_bits()) {
          if (below[node].anyCommon(to)) set.set(node);
        }
      }
    };
    for (BitVector& set : sets) {
      const BitVector own = set;
      add_paths(own, taken, set);
      add_paths(taken, own, set);
      set.reset(taken);
      taken |= set;
    }
    const auto add_connected = [&](Nodes nodes) {
      BitVector& set = sets.emplace_back(count_);
      for (std::size_t next = 0; next < nodes.size(); ++next) {
        if (taken[nodes[next]]) continue;
        taken.set(nodes[next]);
        set.set(nodes[next]);
        for (const Edge& edge : cyclic_.leaving[nodes[next]]) nodes.insert(edge.to);
        for (const Edge& edge : cyclic_.entering[nodes[next]]) nodes.insert(edge.from);
      }
    };
    for (const bool is_upward : {false, true})
      add_connected(frontier(taken.set_bits(), taken, is_upward));
    for (unsigned node = 0; node < count_; ++node) {
      if (!taken[node]) add_connected({&node, &node + 1});
    }
    std::erase_if(sets, std::mem_fn(&BitVector::none));
    return sets;
  }

  // What is directly above or below those nodes. Nothing is above a phi.
  template <class Range>
  [[nodiscard]] Nodes frontier(const Range& from, const BitVector& but, bool is_upward) const {
    Nodes nodes;
    for (const unsigned node : from) {
      if (is_upward && graph_.is_phi(node)) continue;
      for (const Edge& edge : is_upward ? cyclic_.entering[node] : cyclic_.leaving[node]) {
        const unsigned other = is_upward ? edge.from : edge.to;
        if (!but[other]) nodes.insert(other);
      }
    }
    return nodes;
  }

  // Where the ordering of a set starts, and whether it goes up from there.
  [[nodiscard]] std::pair<Nodes, bool> start_of(const BitVector& set, bool is_only) const {
    const auto is_inside = [&](unsigned node) { return set[node]; };
    Nodes nodes = frontier(order, is_ordered_, true);
    if (!nodes.empty() && llvm::all_of(nodes, is_inside)) return {nodes, true};
    nodes = frontier(order, is_ordered_, false);
    nodes.remove_if(std::not_fn(is_inside));
    if (!nodes.empty()) return {nodes, false};
    unsigned latest = set.find_first();
    for (const unsigned node : set.set_bits()) {
      if (graph_.earliest[node] >= graph_.earliest[latest]) latest = node;
      if (is_only && downward_.leaving[node].empty()) nodes.insert(node);
    }
    if (nodes.empty()) nodes.insert(latest);
    return {nodes, true};
  }

  void add(BitVector set, bool is_only) {
    while (set.reset(is_ordered_).any()) {
      for (auto [ready, is_upward] = start_of(set, is_only); !ready.empty();) {
        sweep(ready, set, is_upward);
        is_upward = !is_upward;
        ready = frontier(order, is_ordered_, is_upward);
        ready.remove_if([&](unsigned node) { return !set[node]; });
      }
    }
  }

  // Takes the deepest node on the way up, and the highest on the way down.
  void sweep(Nodes& ready, const BitVector& set, bool is_upward) {
    while (!ready.empty()) {
      const unsigned node = std::ranges::max(ready, {}, [&](unsigned each) {
        return is_upward ? std::tuple(depths_[each], instant_depths_[each], chains_[each])
                         : std::tuple(heights_[each], instant_heights_[each], chains_[each]);
      });
      ready.remove(node);
      order.push_back(node);
      is_ordered_.set(node);
      Edges edges = is_upward ? cyclic_.entering[node] : cyclic_.leaving[node];
      const auto other = [&](const Edge& edge) { return is_upward ? edge.from : edge.to; };
      std::ranges::stable_sort(edges, {}, other);
      // LLVM finds a block's edges from its end, so of two predecessors the later comes first.
      if (is_upward) std::ranges::reverse(edges);
      for (const Edge& edge : edges) {
        if (set[other(edge)] && !is_ordered_[other(edge)]) ready.insert(other(edge));
      }
    }
  }

  const SwingGraph& graph_;
  unsigned count_;
  Graph cyclic_, downward_;
  std::vector<int> depths_, heights_;
  std::vector<int> chains_;  // The longest through each node. The longer, the less it can move.
  std::vector<int> instant_depths_, instant_heights_;  // In edges that have no latency.
  BitVector is_ordered_;
};

}  // namespace

std::vector<unsigned> swing_order(const SwingGraph& graph, int least_ii) {
  return SwingOrder(graph, least_ii).order;
}

// LLVM sorts a graph from its last leaf up, depth first.
std::vector<unsigned> top_down_order(const SwingGraph& graph) {
  Graph downward = flattened(graph, point_down);
  std::vector<unsigned> waits_for = downward.successor_counts(), pending, order;
  for (unsigned node = 0; node < waits_for.size(); ++node) {
    if (waits_for[node] == 0) pending.push_back(node);
  }
  while (!pending.empty()) {
    Edges& entering = downward.entering[order.emplace_back(pending.back())];
    pending.pop_back();
    std::ranges::sort(entering, std::greater(), &Edge::from);
    for (const Edge& edge : entering) {
      if (--waits_for[edge.from] == 0) pending.push_back(edge.from);
    }
  }
  std::ranges::reverse(order);
  std::ranges::stable_partition(order,
                                [&](unsigned node) { return !downward.entering[node].empty(); });
  return order;
}

}  // namespace tilesim::schedule
