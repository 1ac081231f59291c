#pragma once

#include "sim/aie/schedule/graph.hpp"
#include "sim/aie/schedule/instruction.hpp"

namespace tilesim::schedule {

/// A loop as LLVM's MachinePipeliner sees it. Its nodes are the phis, and then the instructions.
/// No latency there is negative.
struct SwingGraph {
  SwingGraph(const MachineBlock& block, const Edges& dependences);

  [[nodiscard]] bool is_phi(unsigned node) const { return node < phis; }

  MachineBlock nodes;  ///< A phi is an instruction that takes no slot.
  unsigned phis = 0;
  Edges edges;
  std::vector<int> earliest;  ///< The first cycle that the chains above each node allow it.
};

/// The order of swing modulo scheduling: the longest recurrence first, and then always next to what
/// is placed, swinging between predecessors and successors.
std::vector<unsigned> swing_order(const SwingGraph& graph, int least_ii);

/// The order that Peano tries next: from the top down, and last what has no predecessor.
std::vector<unsigned> top_down_order(const SwingGraph& graph);

}  // namespace tilesim::schedule
