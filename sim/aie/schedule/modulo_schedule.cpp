#include "sim/aie/schedule/modulo_schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "sim/aie/schedule/bundles.hpp"
#include "sim/aie/schedule/issue_classes.hpp"
#include "sim/base/wording.hpp"
#include "sim/run/loop_report.hpp"

namespace tilesim::schedule {
namespace {

// How many placements the scheduler may try for each instruction.
constexpr int budget_ratio = 12;

int weight(const Edge& edge, int ii) { return edge.latency - static_cast<int>(edge.distance) * ii; }

// Longest paths by Bellman and Ford. Where they do not settle, `cycle` is one that is too long.
struct Paths {
  std::vector<int> length;
  Edges cycle;

  Paths(std::size_t count, const Edges& edges, int ii) : length(count) {
    std::vector<const Edge*> via(count);
    for (bool changed = true; changed && cycle.empty();) {
      changed = false;
      unsigned last = 0;
      for (const Edge& edge : edges) {
        if (length[edge.from] + weight(edge, ii) <= length[edge.to]) continue;
        length[edge.to] = length[edge.from] + weight(edge, ii);
        via[last = edge.to] = &edge;
        changed = true;
      }
      if (changed) find_cycle(via, last);
    }
  }

  void find_cycle(const std::vector<const Edge*>& via, unsigned node) {
    for (std::size_t step = 0; step < via.size(); ++step) {
      if (via[node] == nullptr) return;
      node = via[node]->from;
    }
    do {
      cycle.insert(cycle.begin(), *via[cycle.empty() ? node : cycle.front().from]);
    } while (cycle.front().from != node);
  }
};

Edges reversed(Edges edges) {
  for (Edge& edge : edges) std::swap(edge.from, edge.to);
  std::ranges::reverse(edges);
  return edges;
}

class Scheduler {
 public:
  Scheduler(const MachineBlock& block, const Edges& edges, int ii, std::vector<int> earliest,
            std::vector<int> priority)
      : ii_(ii),
        bundles_(block.code, ii),
        entering_(block.code.size()),
        leaving_(block.code.size()),
        priority_(std::move(priority)),
        earliest_(std::move(earliest)),
        cycles_(block.code.size(), -1) {
    for (const Edge& edge : edges) {
      if (edge.from == edge.to) continue;
      entering_[edge.to].push_back(edge);
      leaving_[edge.from].push_back(edge);
    }
    for (unsigned index = 0; index < block.code.size(); ++index)
      waiting_.emplace(-priority_[index], index);
  }

  std::optional<std::vector<int>> run() {
    for (int budget = budget_ratio * cycles_.size(); !waiting_.empty(); --budget) {
      if (budget == 0) return std::nullopt;
      place(waiting_.extract(waiting_.begin()).value().second);
    }
    for (unsigned index = cycles_.size(); index-- > 0;) sink(index);
    const int first = std::ranges::min(cycles_);
    for (int& cycle : cycles_) cycle -= first;
    return cycles_;
  }

 private:
  [[nodiscard]] bool is_placed(unsigned index) const {
    return !waiting_.contains({-priority_[index], index});
  }

  void place(unsigned index) {
    int start = earliest_[index];
    for (const Edge& edge : entering_[index]) {
      if (is_placed(edge.from)) start = std::max(start, cycles_[edge.from] + weight(edge, ii_));
    }
    int cycle = start;
    while (cycle < start + ii_ && !bundles_.blockers(index, cycle).empty()) ++cycle;
    // With no room anywhere it turns others out, and never twice from the same place.
    if (cycle == start + ii_) cycle = std::max(start, cycles_[index] + 1);
    for (const unsigned other : bundles_.blockers(index, cycle)) evict(other);
    bundles_.place(index, cycles_[index] = cycle);
    for (const Edge& edge : leaving_[index]) {
      if (cycles_[edge.to] < cycle + weight(edge, ii_)) evict(edge.to);
    }
  }

  void evict(unsigned index) {
    if (waiting_.emplace(-priority_[index], index).second) bundles_.remove(index, cycles_[index]);
  }

  // A value that is made early only holds a register for longer.
  void sink(unsigned index) {
    std::optional<int> latest;
    bool has_reader = false;
    for (const Edge& edge : leaving_[index]) {
      latest = std::min(latest.value_or(INT32_MAX), cycles_[edge.to] - weight(edge, ii_));
      has_reader |= edge.kind == Edge::Kind::data && edge.distance == 0;
    }
    if (!has_reader) return;
    bundles_.remove(index, cycles_[index]);
    while (*latest > cycles_[index] && !bundles_.blockers(index, *latest).empty()) --*latest;
    bundles_.place(index, cycles_[index] = std::max(*latest, cycles_[index]));
  }

  int ii_;
  Bundles bundles_;
  std::vector<Edges> entering_, leaving_;
  std::vector<int> priority_, earliest_, cycles_;
  std::set<std::pair<int, unsigned>> waiting_;
};

}  // namespace

ResourceBound resource_bound(const MachineBlock& block) {
  ResourceBound bound;
  const auto consider = [&](int ii, const std::string& explanation) {
    if (ii > bound.ii || bound.explanation.empty()) bound = {std::max(ii, 1), explanation};
  };
  // For each set of slots, count what can go nowhere else.
  for (unsigned slots = 1; slots < 1U << slot_names.size(); ++slots) {
    int users = 0;
    for (const MachineInstruction& instruction : block.code) {
      const aie::Issue& issue = instruction.issue;
      users +=
          (issue.slots != 0 && (issue.slots & ~slots) == 0) + std::popcount(issue.holds & slots);
    }
    std::vector<const char*> names;
    for (unsigned bit = 0; bit < slot_names.size(); ++bit) {
      if ((slots >> bit & 1) != 0) names.push_back(slot_names[bit]);
    }
    if (users == 0) continue;
    consider((users + names.size() - 1) / names.size(),
             fmt::format("{} a trip for the {} slot{}", counted(users, "instruction"),
                         fmt::join(names, " and "), names.size() == 1 ? "" : "s"));
  }
  std::map<const llvm::Value*, int> loads;
  int narrow_stores = 0;
  for (const MachineInstruction& instruction : block.code) {
    narrow_stores += instruction.kind == Kind::narrow_store;
    if (instruction.object == nullptr) continue;
    const int count = ++loads[instruction.object];
    consider(count,
             fmt::format("{} loads a trip from one buffer, which take turns at its bank", count));
  }
  consider(narrow_stores * issue::narrow_store_distance,
           fmt::format("each 8- or 16-bit store holds memory for {} bundles",
                       issue::narrow_store_distance));
  return bound;
}

RecurrenceBound recurrence_bound(const MachineBlock& block, const Edges& edges) {
  RecurrenceBound bound;
  for (Edges cycle; !(cycle = Paths(block.code.size(), edges, bound.ii).cycle).empty();) {
    int latency = 0;
    int distance = 0;
    for (const Edge& edge : cycle) {
      latency += edge.latency;
      distance += edge.distance;
    }
    bound = {(latency + distance - 1) / distance, std::move(cycle)};
  }
  return bound;
}

std::optional<std::vector<int>> modulo_schedule(const MachineBlock& block, const Edges& edges,
                                                int ii) {
  Paths earliest(block.code.size(), edges, ii);
  if (!earliest.cycle.empty() || block.code.empty()) return std::nullopt;
  // The longest path first, and failing that the program's order, in which registers were shared.
  const std::vector<int> heights = Paths(block.code.size(), reversed(edges), ii).length;
  if (auto cycles = Scheduler(block, edges, ii, earliest.length, heights).run()) return cycles;
  return Scheduler(block, edges, ii, earliest.length, std::vector<int>(heights.size())).run();
}

}  // namespace tilesim::schedule
