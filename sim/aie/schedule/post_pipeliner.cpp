#include "sim/aie/schedule/post_pipeliner.hpp"

#include <algorithm>
#include <bit>

namespace tilesim::schedule {
namespace {

enum class Priority {
  order,
  urgency,     // It has the least time left.
  pushes,      // It held others up, in this run and in earlier ones.
  sibling,     // Another operand of its reader is placed.
  next_trip,   // The next trip needs it soonest.
  depth,       // It has the longest chain above it.
  reuse,       // Its register is soonest written again.
  chain_below  // It has the longest chain below it with no slack.
};

struct Strategy {
  std::vector<Priority> priorities;
  int runs = 20;
  int extra_stages = 1;
  bool is_top_down = true;
  bool defers_leaves = false;  // What has no chain below it leaves its first cycle to others.
};

const std::vector<Strategy>& strategies() {
  using enum Priority;
  static const std::vector<Strategy> all{
      {{order}, 1},
      {.priorities = {order}, .extra_stages = 0},
      {{urgency}},
      {{pushes}},
      {{urgency, sibling}},
      {{depth, urgency}},
      {{pushes, next_trip}},
      {{reuse, urgency}},
      {.priorities = {chain_below, urgency}, .defers_leaves = true},
      {.priorities = {chain_below, pushes}, .defers_leaves = true},
      {{chain_below, urgency}},
      {{chain_below, pushes}},
      {{pushes, next_trip}, 2, 0, false},
      {{pushes, next_trip}, 2, 1, false},
      {{order}, 1, 1, false},
  };
  return all;
}

// The cycles that an instruction may take. `latest` counts back from the schedule's end.
struct Window {
  int earliest = 0, latest = -1;
};

// What is known of each instruction before any is placed.
struct Analysis {
  Analysis(const MachineBlock& block, const Edges& edges, int ii)
      : graph(block.code.size(), edges),
        depths(graph.depths()),
        windows(depths.size()),
        chains_below(depths.size()),
        reuses(depths.size(), INT_MAX),
        length(ii) {
    Edges data = edges;
    std::erase_if(data, [](const Edge& edge) { return edge.kind != Edge::Kind::data; });
    flow = Graph(depths.size(), data);
    const std::vector<int> heights = flow.heights();
    std::vector<SlotCounts> above(depths.size()), below(depths.size());
    for (unsigned node = 0; node < depths.size(); ++node) {
      const llvm::BitVector reached = flow.reached_from(node).set(node);
      for (const unsigned other : reached.set_bits()) {
        count(above[other], block.code[node]);
        count(below[node], block.code[other]);
      }
    }
    for (unsigned node = 0; node < depths.size(); ++node) {
      windows[node] = {std::max(depths[node], std::ranges::max(above[node]) - 1),
                       -std::max(heights[node] + 1, std::ranges::max(below[node]))};
      next_trip_needs.push_back(windows[node].latest);
    }
    for (const Edge& edge : edges) {
      if (edge.kind == Edge::Kind::rewrite)
        reuses[edge.from] = std::min(reuses[edge.from], edge.latency);
      if (edge.distance == 0) continue;
      carried.push_back(edge);
      int& earliest = windows[edge.to].earliest;
      earliest = std::max(earliest, depths[edge.from] + edge.weight(ii));
      next_trip_needs[edge.from] = std::min(next_trip_needs[edge.from], earliest - edge.latency);
    }
    std::ranges::stable_sort(carried, {}, &Edge::to);
    for (unsigned node = depths.size(); node-- > 0;) {
      for (const Edge& edge : flow.leaving[node]) {
        if (windows[node].earliest + edge.latency >= windows[edge.to].earliest)
          chains_below[node] = std::max(chains_below[node], edge.latency + chains_below[edge.to]);
      }
      while (windows[node].earliest > windows[node].latest + length) length += ii;
    }
  }

  using SlotCounts = std::array<int, std::size(slot_preference)>;
  static void count(SlotCounts& counts, const MachineInstruction& instruction) {
    if (instruction.issue.slots != 0) ++counts[std::countr_zero(instruction.issue.slots)];
  }

  Graph graph, flow{0, {}};
  Edges carried;
  std::vector<int> depths;
  std::vector<Window> windows;
  std::vector<int> chains_below, reuses, next_trip_needs;
  int length;  // The fewest whole stages that leave every instruction a cycle.
};

// One strategy. Each run that fails narrows a window, or raises a priority, for the next.
class Attempt {
 public:
  Attempt(const MachineBlock& block, const Analysis& analysis, const Strategy& strategy, int ii)
      : block_(block),
        analysis_(analysis),
        strategy_(strategy),
        ii_(ii),
        length_(analysis.length + strategy.extra_stages * ii),
        narrowed_(analysis.windows),
        pushes_(narrowed_.size()),
        has_sibling_(narrowed_.size()) {}

  std::optional<Schedule> run(unsigned max_stages) {
    Bundles bundles(block_, Bundles::Hazards::all, ii_);
    windows_ = narrowed_;
    pushers_.assign(windows_.size(), std::nullopt);
    const bool is_top_down = strategy_.is_top_down;
    const Graph& graph = analysis_.graph;
    std::vector<unsigned> ready, waits_for;
    for (const Edges& edges : is_top_down ? graph.entering : graph.leaving) {
      if (edges.empty()) ready.push_back(waits_for.size());
      waits_for.push_back(edges.size());
    }
    while (!ready.empty()) {
      unsigned node = ready.front();
      for (const unsigned other : ready) node = is_better(other, node) ? other : node;
      std::erase(ready, node);
      if (!place(node, bundles)) return std::nullopt;
      const int cycle = bundles.schedule.cycles[node];
      if (block_.code[node].issue.slots != 0 && cycle / ii_ >= std::int64_t{max_stages})
        return std::nullopt;
      push_neighbours(node, cycle);
      for (const Edge& edge : is_top_down ? graph.leaving[node] : graph.entering[node]) {
        const unsigned next = is_top_down ? edge.to : edge.from;
        if (--waits_for[next] == 0) ready.insert(std::ranges::upper_bound(ready, next), next);
      }
    }
    if (!suits_next_trip(bundles.schedule.cycles)) return std::nullopt;
    return std::move(bundles.schedule);
  }

 private:
  // The less, the sooner it is placed.
  [[nodiscard]] int rank(Priority priority, unsigned node) const {
    switch (priority) {
      case Priority::order: return strategy_.is_top_down ? node : -node;
      case Priority::urgency: return windows_[node].latest;
      case Priority::pushes: return -pushes_[node];
      case Priority::sibling: return has_sibling_[node] ? 0 : 1;
      case Priority::next_trip: return analysis_.next_trip_needs[node];
      case Priority::depth: return -analysis_.depths[node];
      case Priority::reuse: return analysis_.reuses[node];
      case Priority::chain_below: break;
    }
    return -analysis_.chains_below[node];
  }

  // To be better by any one priority is enough.
  [[nodiscard]] bool is_better(unsigned node, unsigned than) const {
    return std::ranges::any_of(strategy_.priorities, [&](Priority priority) {
      return rank(priority, node) < rank(priority, than);
    });
  }

  [[nodiscard]] int slack(unsigned node) const {
    return windows_[node].latest + length_ - windows_[node].earliest;
  }

  bool place(unsigned node, Bundles& bundles) {
    if (slack(node) < 0) return false;
    const int choices = std::min(slack(node), ii_) + 1;
    const bool defers = strategy_.defers_leaves && analysis_.chains_below[node] == 0;
    for (int choice = 0; choice < choices; ++choice) {
      const int step = (choice + defers) % choices;
      if (bundles.place(node, strategy_.is_top_down ? windows_[node].earliest + step
                                                    : windows_[node].latest + length_ - step))
        return true;
    }
    narrowed_[node] = analysis_.windows[node];
    return false;
  }

  void push_neighbours(unsigned node, int cycle) {
    const bool is_top_down = strategy_.is_top_down;
    for (auto pusher = pushers_[node]; pusher && is_top_down; pusher = pushers_[*pusher])
      ++pushes_[*pusher];
    for (const Edge& edge : analysis_.graph.leaving[node]) {
      if (cycle + edge.latency <= windows_[edge.to].earliest) continue;
      windows_[edge.to].earliest = cycle + edge.latency;
      if (is_top_down) pushers_[edge.to] = node;
      pushes_[node] += is_top_down;
    }
    for (const Edge& edge : analysis_.graph.entering[node]) {
      if (cycle - edge.latency - length_ >= windows_[edge.from].latest) continue;
      windows_[edge.from].latest = cycle - edge.latency - length_;
      pushes_[node] += !is_top_down;
    }
    for (const Edge& edge : analysis_.flow.leaving[node]) {
      for (const Edge& other : analysis_.flow.entering[edge.to]) has_sibling_[other.from] = true;
    }
  }

  // If it does not, the next run delays what came too soon, or else hurries what held that up.
  bool suits_next_trip(const std::vector<int>& cycles) {
    const auto lateness = [&](const Edge& edge) {
      return cycles[edge.from] + edge.weight(ii_) - cycles[edge.to];
    };
    const Edge* broken = nullptr;
    for (const Edge& edge : analysis_.carried) {
      if (broken != nullptr ? edge.to == broken->to && lateness(edge) > lateness(*broken)
                            : lateness(edge) > 0)
        broken = &edge;
    }
    if (broken == nullptr) return true;
    bool delays_itself = broken->from == broken->to;
    for (auto pusher = pushers_[broken->from]; pusher; pusher = pushers_[*pusher])
      delays_itself |= *pusher == broken->to;
    const bool had_room =
        windows_[broken->to].earliest < analysis_.windows[broken->to].latest + length_;
    if (slack(broken->to) > 0 || (had_room && !delays_itself)) {
      narrowed_[broken->to].earliest = cycles[broken->to] + 1;
    } else if (slack(broken->from) > 0) {
      narrowed_[broken->to].earliest = analysis_.windows[broken->to].earliest;
      narrowed_[broken->from].latest = windows_[broken->from].latest - 1;
    }
    return false;
  }

  const MachineBlock& block_;
  const Analysis& analysis_;
  const Strategy& strategy_;
  int ii_, length_;
  std::vector<Window> narrowed_, windows_;  // At the start of a run, and as it goes.
  std::vector<int> pushes_;
  std::vector<bool> has_sibling_;
  std::vector<std::optional<unsigned>> pushers_;  // What last held each one up.
};

}  // namespace

void balance_slots(MachineBlock& block) {
  std::array<int, 1 << std::size(slot_preference)> uses{};
  for (int choices = 1; choices <= std::ssize(slot_preference); ++choices) {
    for (MachineInstruction& instruction : block.code) {
      aie::Slots& slots = instruction.issue.slots;
      if (std::popcount(slots) != choices) continue;
      slots = std::ranges::min(slot_preference, {}, [&](aie::Slots slot) {
        return (slots & slot) != 0 ? uses[slot] : INT_MAX;
      });
      ++uses[slots];
    }
  }
}

std::optional<Schedule> post_pipeline(const MachineBlock& block, const Edges& edges, int ii,
                                      unsigned max_stages) {
  const Analysis analysis(block, edges, ii);
  if (analysis.length / ii > std::int64_t{max_stages} + 1) return std::nullopt;
  for (const Strategy& strategy : strategies()) {
    Attempt attempt(block, analysis, strategy, ii);
    for (int run = 0; run < strategy.runs; ++run) {
      if (auto schedule = attempt.run(max_stages)) return schedule;
    }
  }
  return std::nullopt;
}

}  // namespace tilesim::schedule
