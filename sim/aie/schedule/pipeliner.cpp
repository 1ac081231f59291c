#include "sim/aie/schedule/pipeliner.hpp"

#include <algorithm>
#include <cmath>

#include "sim/aie/fitted.hpp"
#include "sim/aie/schedule/allocate.hpp"
#include "sim/aie/schedule/explain.hpp"
#include "sim/aie/schedule/ii_bounds.hpp"
#include "sim/aie/schedule/list_schedule.hpp"
#include "sim/aie/schedule/liveness.hpp"
#include "sim/aie/schedule/post_pipeliner.hpp"
#include "sim/aie/schedule/steady_state.hpp"
#include "sim/aie/schedule/swing.hpp"

namespace tilesim::schedule {
namespace {

using Which = LoopReport::Pipeliner;

// The defaults of AIEBasePipelinerLoopInfo.cpp and AIEInterBlockScheduling.cpp in Xilinx/llvm-aie.
constexpr int first_pipeliner_tries = 10;
constexpr int second_pipeliner_tries = 20;
constexpr int hand_over_deep_loops_below_ii = 11;
constexpr int hand_over_all_loops_below_ii = 4;
constexpr unsigned max_guards = 1;

Edges operator+(Edges edges, const Edges& more) {
  edges.insert(edges.end(), more.begin(), more.end());
  return edges;
}

// The second pipeliner can tell that two pointers in step never meet in different trips.
Edges without_cursors_in_step(Edges edges, const MachineBlock& block, Aliasing& aliasing) {
  std::erase_if(edges, [&](const Edge& edge) {
    return edge.kind == Edge::Kind::memory && edge.distance != 0 &&
           aliasing.walk_in_step(*block.code[edge.from].origin, *block.code[edge.to].origin);
  });
  return edges;
}

// Peano looks only at what is live as the loop begins, and counts each value once.
bool fits_registers(const MachineBlock& folded, aie::Architecture target) {
  const std::vector<LiveRange> ranges = live_ranges(folded);
  for (const File file : {File::scalar, File::pointer, File::vector, File::accumulator}) {
    int parts = 0;
    for (const auto [value, range] : llvm::zip(folded.values, ranges)) {
      if (range.start == 0 && range.end != 0) parts += parts_of(value, file, target);
    }
    for (const MachineInstruction& instruction : folded.code) {
      if (instruction.has(Kind::copy))
        parts -= parts_of(folded.values[*instruction.output], file, target);
    }
    if (parts > capacity(file, target)) return false;
  }
  return true;
}

// Makes an iteration's first instruction its cycle 0, and returns its length.
int trim(const MachineBlock& block, Schedule& schedule, int ii) {
  int first = INT_MAX, last = 0;
  for (const auto [instruction, cycle] : llvm::zip(block.code, schedule.cycles)) {
    if (instruction.issue.slots == aie::slot::none || instruction.has(Kind::jump)) continue;
    first = std::min(first, cycle);
    last = std::max(last, cycle);
  }
  if (last < ii) return ii;
  for (int& cycle : schedule.cycles)
    cycle = cycle >= first ? cycle - first : llvm::mod(cycle - first, ii);
  return std::max(ii, last - first + 1);
}

// The steady state that the first pipeliner makes, or else why it last turned a schedule down.
struct FirstPass {
  std::optional<MachineBlock> folded = {};
  Bound::Kind limit = Bound::Kind::registers;
};

class Pipeliner {
 public:
  Pipeliner(const MachineBlock& block, const LoopFacts& facts, aie::Architecture target,
            Aliasing& aliasing)
      : block_(block),
        facts_(facts),
        target_(target),
        aliasing_(aliasing),
        edges_(find_dependences(block, aliasing)),
        is_candidate_(!obstacle(block, facts)) {}

  ScheduledBlock run() {
    ScheduledBlock scheduled = finish(first_pass());
    set_range(scheduled);
    return scheduled;
  }

 private:
  // Its II is the less sure, the more of Peano's choices it has been through.
  void set_range(ScheduledBlock& scheduled) const {
    LoopSchedule& loop = *scheduled.loop;
    const int bound =
        std::max(resource_bound(block_).ii,
                 recurrence_bound(block_, without_cursors_in_step(edges_, block_, aliasing_)).ii);
    loop.lowest_ii = loop.highest_ii = loop.ii;
    if (loop.ii <= bound) return;
    const bool can_overlap = is_candidate_ && sure_trips() > 1;
    const double margin = scheduled.spill_bytes != 0 ? fitted::spilling_loop_margin
                          : can_overlap              ? fitted::open_loop_margin
                                                     : fitted::serial_loop_margin;
    const int leeway = std::max<int>(std::lround(loop.ii * margin), 1);
    loop.lowest_ii = std::max(loop.ii - leeway, bound);
    loop.highest_ii = loop.ii + leeway;
  }

  // Every stage of the prologue starts a trip, so those trips must be sure to exist.
  [[nodiscard]] unsigned sure_trips() const { return std::max(*facts_.least_trips, 1U); }

  // A plain loop may get a guard for one more stage, if its counter is in the first. Swing
  // scheduling starts from the longest recurrence, and puts the counter beside that.
  [[nodiscard]] unsigned guards() const {
    Edges chains = edges_;
    std::erase_if(chains, [](const Edge& edge) { return edge.kind == Edge::Kind::step; });
    return !facts_.is_zero_overhead && recurrence_bound(block_, chains).ii == 1 ? max_guards : 0;
  }

  [[nodiscard]] FirstPass first_pass() const {
    if (!is_candidate_ || facts_.hints.is_disabled) return {};
    const SwingScheduler swing(block_, edges_);
    const unsigned most_stages = sure_trips() + guards();
    const int asked = facts_.hints.asked_ii;
    const int last = asked != 0 ? asked : swing.least_ii() + first_pipeliner_tries;
    FirstPass result;
    for (int ii = std::max(asked, swing.least_ii()); ii <= last; ++ii) {
      for (const std::vector<int>& cycles : swing.schedules(ii)) {
        const unsigned stages = std::ranges::max(cycles) / ii + 1;
        const bool is_too_deep = stages > facts_.max_stages;
        result.limit = Bound::Kind::missing_hint;
        if (stages > most_stages) continue;
        const int hand_over_below =
            is_too_deep ? hand_over_deep_loops_below_ii : hand_over_all_loops_below_ii;
        if (stages == 1 || (facts_.is_zero_overhead && ii < hand_over_below)) return {};
        result.limit = Bound::Kind::stage_cap;
        if (is_too_deep) continue;
        MachineBlock folded = steady_state(block_, cycles, ii);
        result.limit = Bound::Kind::registers;
        if (!fits_registers(folded, target_)) continue;
        return {std::move(folded), ii == swing.least_ii() ? result.limit : limit_below(swing, ii)};
      }
    }
    return result;
  }

  [[nodiscard]] Bound::Kind limit_below(const SwingScheduler& swing, int ii) const {
    const auto is_too_deep = [&](const std::vector<int>& cycles) {
      return std::ranges::max(cycles) / (ii - 1) >= std::int64_t{facts_.max_stages};
    };
    return std::ranges::any_of(swing.schedules(ii - 1), is_too_deep) ? Bound::Kind::stage_cap
                                                                     : Bound::Kind::registers;
  }

  // Allocates registers, and then pipelines the loop if it is not pipelined yet.
  [[nodiscard]] ScheduledBlock finish(const FirstPass& first) const {
    auto [block, reuses, spill_bytes] = allocate(first.folded.value_or(block_), target_, aliasing_);
    const Edges edges = find_dependences(block, aliasing_);
    const Edges precise = first.folded ? edges : without_cursors_in_step(edges, block, aliasing_);

    LoopSchedule loop{.pipeliner = Which::after_allocation};
    std::optional<TripSchedule> schedule;
    const bool gets_second_pass = is_candidate_ && !first.folded && facts_.is_zero_overhead;
    MachineBlock balanced = block;
    if (gets_second_pass) schedule = second_pass(balanced, precise + reuses);
    TripSchedule serial = list_schedule_loop(block, edges + reuses);
    if (!schedule || schedule->length > serial.length) {
      schedule = std::move(serial);
      loop.pipeliner = Which::before_allocation;
      for (auto [cycle, instruction] : llvm::zip(schedule->cycles, block.code))
        cycle = std::max(cycle, 0) + instruction.loop_stage * schedule->length;
    }
    loop.ii = schedule->length;
    loop.length = trim(block, *schedule, loop.ii);
    if (loop.stages() == 1) loop.pipeliner = Which::none;
    ScheduledBlock scheduled{
        std::move(*schedule), std::move(block), loop.ii, spill_bytes, loop, facts_};
    const bool first_decided = !gets_second_pass || first.limit == Bound::Kind::stage_cap;
    explain(scheduled, block_, precise, first_decided ? first.limit : Bound::Kind::registers);
    return scheduled;
  }

  std::optional<TripSchedule> second_pass(MachineBlock& block, const Edges& edges) const {
    balance_slots(block);
    const int last =
        std::min(slot_bound(block).ii + second_pipeliner_tries - 1, max_second_pipeliner_ii);
    int ii = resource_bound(block).ii;
    if (ii <= last) ii = std::max(ii, recurrence_bound(block, edges).ii);
    for (; ii <= last; ++ii) {
      if (auto schedule = post_pipeline(block, edges, ii, sure_trips()))
        return {{std::move(*schedule), ii}};
    }
    return std::nullopt;
  }

  const MachineBlock& block_;
  const LoopFacts& facts_;
  aie::Architecture target_;
  Aliasing& aliasing_;
  Edges edges_;
  bool is_candidate_;
};

}  // namespace

ScheduledBlock pipeline(const MachineBlock& block, const LoopFacts& facts, aie::Architecture target,
                        Aliasing& aliasing) {
  return Pipeliner(block, facts, target, aliasing).run();
}

}  // namespace tilesim::schedule
