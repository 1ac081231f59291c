#pragma once

#include "models/aie/critical_path.hpp"
#include "sim/aie/design/run/dispatch_record.hpp"

namespace tilesim::design {

using models::aie::WhatIf;
using models::aie::Work;

/// A finished dispatch's critical path, and the cycles that a change would take off it.
class Experiments {
 public:
  Experiments(const DispatchRecord& record, const models::aie::DependenceGraph& graph);

  const DispatchRecord& record;
  const models::aie::DependenceGraph& graph;
  const models::aie::CriticalPath path;
  const models::aie::ByWork<std::uint64_t> work = all_work(graph);

  /// From cycles of a graph that is cut to those of the whole dispatch.
  [[nodiscard]] std::uint64_t scaled(std::uint64_t cycles) const;
  /// The graph has each move as long as it was, but a faster design would crowd the host's memory.
  /// So no gain takes it below `host_cycles`, which that needs for all that the design moves.
  [[nodiscard]] std::uint64_t gain(const WhatIf& change, std::uint64_t host_cycles) const;
  [[nodiscard]] std::uint64_t gain(const WhatIf& change) const;
  /// A smaller gain is lost in the model's error.
  [[nodiscard]] bool matters(std::uint64_t cycles) const {
    return cycles != 0 && cycles >= record.outcome.cycles / 50;
  }

 private:
  std::uint64_t host_start_ = 0;  // When the first word moved there.
};

/// "a", "a and b", or "a and 7 like it".
std::string and_others(const std::vector<std::string>& names, const char* likeness);

}  // namespace tilesim::design
