#pragma once

#include "sim/aie/schedule/swing_graph.hpp"

namespace tilesim::schedule {

/// Peano's pipeliner before register allocation: swing modulo scheduling (Llosa and others, 1996).
/// It places each instruction once, next to those that it depends on, and never goes back.
class SwingScheduler {
 public:
  SwingScheduler(const MachineBlock& block, const Edges& edges);

  /// The least II that it believes possible.
  [[nodiscard]] int least_ii() const { return least_ii_; }

  /// The cycle of each instruction, the first being 0: a schedule for each order that finds one.
  [[nodiscard]] std::vector<std::vector<int>> schedules(int ii) const;

 private:
  [[nodiscard]] std::optional<std::vector<int>> place(const std::vector<unsigned>& order,
                                                      int ii) const;

  SwingGraph graph_;
  int least_ii_;
  std::vector<std::vector<unsigned>> orders_;
};

}  // namespace tilesim::schedule
