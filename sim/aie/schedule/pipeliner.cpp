#include "sim/aie/schedule/pipeliner.hpp"

#include <fmt/format.h>
#include <llvm/IR/Instructions.h>

#include <algorithm>

#include "sim/aie/fitted.hpp"
#include "sim/aie/schedule/allocate.hpp"
#include "sim/aie/schedule/issue_classes.hpp"
#include "sim/aie/schedule/list_schedule.hpp"
#include "sim/aie/schedule/modulo_schedule.hpp"
#include "sim/base/wording.hpp"

namespace tilesim::schedule {
namespace {

using Which = LoopReport::Pipeliner;

// The defaults of AIEBasePipelinerLoopInfo.cpp and AIEInterBlockScheduling.cpp in Xilinx/llvm-aie.
constexpr int max_mii_before_allocation = 27;
constexpr int hand_over_deep_loops_below_ii = 11;
constexpr int hand_over_all_loops_below_ii = 4;
constexpr unsigned max_guards = 1;

// Peano keeps no schedule that would spill. jdominick05/ignite-xdna shows a GEMM's loop with this
// many pointers unpipelined, and moving them through general registers.
constexpr int pointer_registers = 8;

Edges operator+(Edges edges, const Edges& more) {
  edges.insert(edges.end(), more.begin(), more.end());
  return edges;
}

Edges without_cursors_in_step(Edges edges, const MachineBlock& block, Aliasing& aliasing) {
  std::erase_if(edges, [&](const Edge& edge) {
    return edge.kind == Edge::Kind::memory && edge.distance != 0 &&
           aliasing.walk_in_step(*block.code[edge.from].origin, *block.code[edge.to].origin);
  });
  return edges;
}

class Pipeliner {
 public:
  Pipeliner(const MachineBlock& block, const LoopFacts& facts, aie::Architecture target,
            Aliasing& aliasing)
      : block_(block),
        facts_(facts),
        target_(target),
        edges_(find_dependences(block, aliasing)),
        precise_(without_cursors_in_step(edges_, block, aliasing)),
        single_(precise_ + single_register_edges(block)),
        shared_(single_ + share_registers(block, target)),
        resources_(resource_bound(block)),
        recurrence_(recurrence_bound(block, precise_)),
        mii_(std::max(resources_.ii, recurrence_.ii)) {}

  LoopSchedule run() {
    best_ = unpipelined();
    if (!obstacle()) {
      auto schedule = before_allocation();
      if (schedule) recurrence_ = recurrence_bound(block_, edges_);
      if (!schedule && facts_.is_zero_overhead) schedule = after_allocation();
      if (schedule) best_ = std::move(*schedule);
    }
    best_.resource_ii = resources_.ii;
    best_.recurrence_ii = recurrence_.ii;
    explain();
    return best_;
  }

 private:
  [[nodiscard]] LoopSchedule unpipelined() const {
    LoopSchedule schedule;
    schedule.cycles = list_schedule(block_, shared_, std::vector<int>(block_.code.size()));
    schedule.ii = std::max(length_of(block_, schedule.cycles), 1);
    for (const Edge& edge : shared_) {
      if (edge.distance == 0) continue;
      const int span = schedule.cycles[edge.from] + edge.latency - schedule.cycles[edge.to];
      schedule.ii = std::max<int>(schedule.ii, (span + static_cast<int>(edge.distance) - 1) /
                                                   static_cast<int>(edge.distance));
    }
    // A last narrow store keeps the next trip's first access away.
    int first_access = schedule.ii;
    int last_narrow_store = -schedule.ii - issue::narrow_store_distance;
    for (unsigned index = 0; index < block_.code.size(); ++index) {
      const int cycle = schedule.cycles[index];
      if (block_.code[index].uses_memory()) first_access = std::min(first_access, cycle);
      if (block_.code[index].kind == Kind::narrow_store)
        last_narrow_store = std::max(last_narrow_store, cycle);
    }
    schedule.ii =
        std::max(schedule.ii, last_narrow_store + issue::narrow_store_distance - first_access);
    schedule.length = schedule.ii;
    return schedule;
  }

  [[nodiscard]] std::optional<std::pair<Bound::Kind, std::string>> obstacle() const {
    using enum Bound::Kind;
    for (const MachineInstruction& instruction : block_.code) {
      if (instruction.kind == Kind::call) return {{call, "it has a " + instruction.name}};
      if (instruction.kind == Kind::event || instruction.kind == Kind::barrier) {
        return {{disabled, "nothing moves across its " + instruction.name}};
      }
    }
    if (facts_.skips_first_pipeliner && !facts_.is_zero_overhead) {
      return {{disabled, "a pragma turns off the only pipeliner that could take it"}};
    }
    if (!facts_.is_counted) return {{uncounted, "its trips are not known when it begins"}};
    if (!facts_.least_trips) return {{missing_hint, "no minimum trip count is promised"}};
    if (cursors() >= pointer_registers) {
      return {{registers,
               fmt::format("its {} pointers leave no pointer register to spare", cursors())}};
    }
    if (mii_ > max_ii()) {
      return {{too_large, fmt::format("its least II of {} is over the pipeliners' cap of {}", mii_,
                                      max_ii())}};
    }
    return std::nullopt;
  }

  // The pointers that it carries from one trip to the next.
  [[nodiscard]] int cursors() const {
    const auto is_pointer = [](const llvm::PHINode& phi) { return phi.getType()->isPointerTy(); };
    return block_.code.empty()
               ? 0
               : llvm::count_if(block_.code.back().origin->getParent()->phis(), is_pointer);
  }

  [[nodiscard]] int max_ii() const {
    return std::max(fitted::max_ii_after_allocation, facts_.asked_ii);
  }

  // Every stage of the prologue starts a trip, so those trips must be sure to exist.
  [[nodiscard]] unsigned stages_for_trips() const {
    // A plain loop may get a guard for one more, if its counter is in the first stage. Swing
    // scheduling starts from the longest recurrence, and puts the counter beside that.
    const bool is_guarded = !facts_.is_zero_overhead && recurrence_.ii == 1;
    return std::max(*facts_.least_trips, 1U) + (is_guarded ? max_guards : 0);
  }

  [[nodiscard]] std::optional<LoopSchedule> attempt(const Edges& edges, int ii, Which which) const {
    auto cycles = modulo_schedule(block_, edges, ii);
    if (!cycles) return std::nullopt;
    LoopSchedule schedule;
    schedule.ii = schedule.length = ii;
    for (unsigned index = 0; index < cycles->size(); ++index) {
      const MachineInstruction& instruction = block_.code[index];
      if (instruction.issue.slots == aie::slot::none || instruction.kind == Kind::jump) continue;
      schedule.length = std::max(schedule.length, (*cycles)[index] + 1);
    }
    schedule.cycles = std::move(*cycles);
    schedule.pipeliner = which;
    return schedule;
  }

  [[nodiscard]] bool fits(const LoopSchedule& schedule) const {
    return fits_registers(block_, target_, schedule.cycles, schedule.ii);
  }

  [[nodiscard]] int least_ii() const {
    return std::max({mii_, facts_.asked_ii, facts_.is_zero_overhead ? 1 : 1 + issue::delay_slots});
  }

  std::optional<LoopSchedule> before_allocation() {
    if (facts_.skips_first_pipeliner || mii_ > max_mii_before_allocation) return std::nullopt;
    // It tries no II but the one that a pragma asks for.
    const int end = facts_.asked_ii != 0 ? std::min(facts_.asked_ii + 1, best_.ii) : best_.ii;
    for (int ii = least_ii(); ii < end; ++ii) {
      const auto schedule = attempt(edges_, ii, Which::before_allocation);
      if (!schedule) continue;
      const unsigned stages = schedule->stages();
      held_by_trips_ = stages > stages_for_trips();
      held_by_cap_ = stages > facts_.max_stages;
      if (held_by_trips_ && !facts_.is_zero_overhead) continue;
      const bool better_later =
          ii < (held_by_cap_ ? hand_over_deep_loops_below_ii : hand_over_all_loops_below_ii);
      if (facts_.is_zero_overhead && better_later) break;
      if (held_by_trips_ || held_by_cap_ || !fits(*schedule)) {
        note_limit();
        continue;
      }
      return with_copies(*schedule);
    }
    return std::nullopt;
  }

  std::optional<LoopSchedule> after_allocation() {
    held_by_cap_ = false;
    for (int ii = least_ii(); ii < best_.ii && ii <= max_ii(); ++ii) {
      auto schedule = attempt(single_, ii, Which::after_allocation);
      if (schedule && !fits(*schedule)) schedule.reset();
      if (!schedule && facts_.is_allocated)
        schedule = attempt(shared_, ii, Which::after_allocation);
      held_by_trips_ = schedule && static_cast<unsigned>(schedule->stages()) > stages_for_trips();
      if (schedule && !held_by_trips_) return schedule;
      note_limit();
    }
    return std::nullopt;
  }

  // Peano adds these copies after it has chosen the stages, so they can only lengthen the II.
  LoopSchedule with_copies(const LoopSchedule& chosen) {
    MachineBlock copying = block_;
    copying.code.insert(copying.code.end(), stage_copies(block_, chosen.cycles, chosen.ii),
                        {"move", nullptr, issue::vector_move});
    const int ii = resource_bound(copying).ii;
    if (ii <= chosen.ii) return chosen;
    limit_ = Bound::Kind::registers;
    return attempt(edges_, ii, Which::before_allocation).value_or(chosen);
  }

  // Why the II just below the final one was turned down.
  void note_limit() {
    limit_ = held_by_trips_ ? Bound::Kind::missing_hint
             : held_by_cap_ ? Bound::Kind::stage_cap
                            : Bound::Kind::registers;
  }

  void explain() {
    using enum Bound::Kind;
    if (best_.stages() == 1) best_.pipeliner = Which::none;
    const auto blocked = obstacle();
    const bool is_near_recurrence = recurrence_.ii >= resources_.ii && !recurrence_.cycle.empty() &&
                                    recurrence_.ii * 4 >= best_.ii * 3;
    if (blocked && (blocked->first != missing_hint || (!is_near_recurrence && best_.ii > mii_))) {
      std::tie(best_.bound, best_.explanation) = *blocked;
    } else if (is_near_recurrence) {
      const bool through_memory =
          std::ranges::count(recurrence_.cycle, Edge::Kind::memory, &Edge::kind) != 0;
      best_.bound = through_memory ? alias : recurrence;
      best_.explanation =
          fmt::format("{}, a chain of {} cycles a trip",
                      through_memory ? "an access must wait for one that may hit the same bytes"
                                     : "each trip needs a value from the one before",
                      recurrence_.ii);
      for (const Edge& edge : recurrence_.cycle) best_.chain.push_back(edge.from);
    } else if (best_.ii == facts_.asked_ii) {
      best_.bound = disabled;
      best_.explanation = "a pragma asks for this II";
    } else if (best_.ii == resources_.ii) {
      best_.explanation = resources_.explanation;
    } else {
      if (static_cast<unsigned>(best_.stages()) >= stages_for_trips()) limit_ = missing_hint;
      best_.bound = limit_;
      best_.explanation =
          limit_ == missing_hint ? fmt::format("with only {} sure, no more stages can overlap",
                                               counted(*facts_.least_trips, "trip"))
          : limit_ == stage_cap
              ? fmt::format("the pipeliner allows only {} stages", facts_.max_stages)
              : fmt::format(
                    "values would outlive their registers at a lower II; the slots allow {}",
                    resources_.ii);
    }
  }

  const MachineBlock& block_;
  const LoopFacts& facts_;
  aie::Architecture target_;
  Edges edges_;    // Before allocation.
  Edges precise_;  // After it, less those between cursors in step.
  Edges single_;   // With a register for each value.
  Edges shared_;   // With the registers that there are.
  ResourceBound resources_;
  RecurrenceBound recurrence_;
  int mii_;

  LoopSchedule best_;
  bool held_by_trips_ = false, held_by_cap_ = false;
  Bound::Kind limit_ = Bound::Kind::registers;
};

}  // namespace

LoopSchedule pipeline(const MachineBlock& block, const LoopFacts& facts, aie::Architecture target,
                      Aliasing& aliasing) {
  return Pipeliner(block, facts, target, aliasing).run();
}

}  // namespace tilesim::schedule
