#pragma once

#include <optional>
#include <string>

#include "sim/aie/schedule/dependences.hpp"

namespace tilesim::schedule {

/// The least II that the slots allow, and the slots that decide it.
struct ResourceBound {
  int ii = 1;
  std::string explanation;
};
ResourceBound resource_bound(const MachineBlock& block);

/// The least II that the carried edges allow, and a cycle of edges that decides it.
struct RecurrenceBound {
  int ii = 1;
  Edges cycle;
};
RecurrenceBound recurrence_bound(const MachineBlock& block, const Edges& edges);

/// Rau's iterative modulo scheduling: the cycle of each instruction within its iteration, the
/// first being 0, or nothing if no schedule was found at that II.
std::optional<std::vector<int>> modulo_schedule(const MachineBlock& block, const Edges& edges,
                                                int ii);

}  // namespace tilesim::schedule
