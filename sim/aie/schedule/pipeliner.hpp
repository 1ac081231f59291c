#pragma once

#include "sim/aie/schedule/dependences.hpp"
#include "sim/run/loop_report.hpp"

namespace tilesim::schedule {

/// What Peano knows of a one-block loop, besides its code.
struct LoopFacts {
  std::optional<std::uint32_t> least_trips;
  bool is_counted = false;  ///< Its trips are known when it begins.
  bool is_zero_overhead = false;
  bool skips_first_pipeliner = false;  ///< All that the pragma `pipeline(disable)` does.
  int asked_ii = 0;                    ///< By a pragma.
  unsigned max_stages = 3;
  bool is_allocated = true;  ///< Its values fit the registers in the order that it is in.
};

struct LoopSchedule {
  std::vector<int> cycles;  ///< Of each instruction, from the start of its iteration.
  int ii = 1;
  int length = 1;  ///< Of one iteration. It is at least the II.
  LoopReport::Pipeliner pipeliner = LoopReport::Pipeliner::none;
  int resource_ii = 1;
  int recurrence_ii = 1;

  Bound::Kind bound = Bound::Kind::slot;
  std::string explanation;
  std::vector<unsigned> chain;  ///< The instructions of the recurrence, where that is the bound.

  [[nodiscard]] int stages() const { return (length + ii - 1) / ii; }
};

/// Schedules a one-block loop within the limits of Peano's two pipeliners, and says what bounds its
/// II.
LoopSchedule pipeline(const MachineBlock& block, const LoopFacts& facts, aie::Architecture target,
                      Aliasing& aliasing);

}  // namespace tilesim::schedule
