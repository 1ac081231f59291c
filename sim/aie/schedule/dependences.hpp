#pragma once

#include "sim/aie/schedule/aliasing.hpp"
#include "sim/aie/schedule/instruction.hpp"

namespace tilesim::schedule {

/// `to`, `distance` iterations on, issues at least `latency` bundles after `from`. The pipeline is
/// exposed, so a latency can be negative: a register may be rewritten before its reader issues.
struct Edge {
  enum class Kind { data, memory, order, register_reuse };

  unsigned from, to;
  int latency;
  unsigned distance = 0;
  Kind kind = Kind::data;
};

using Edges = std::vector<Edge>;

/// What any schedule of the block must respect, whatever registers it is given.
Edges find_dependences(const MachineBlock& block, Aliasing& aliasing);

/// The anti-dependences of a loop that has one register for each value: a value must be read before
/// the next iteration writes it again.
Edges single_register_edges(const MachineBlock& block);

/// The edge that keeps `writer` from overwriting what `reader` reads at `stage`.
Edge overwrite_edge(const MachineBlock& block, unsigned reader, std::uint8_t stage, unsigned writer,
                    unsigned distance);

}  // namespace tilesim::schedule
