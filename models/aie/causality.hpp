#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "models/aie/dependence_graph.hpp"

namespace tilesim::models::aie {

/// For each actor that has touched watched memory, the latest of its steps that is known to be
/// over. Locks, streams, cascades and queues each keep one. It is empty while nothing is watched.
using VectorClock = std::vector<std::uint32_t>;

/// What a core, a channel or the controller knows to have happened before its present step.
struct Causality {
  VectorClock known = {};
  std::optional<unsigned> actor = {};  ///< Its own place in every clock.
  Trail trail = {};

  void receive(const VectorClock& medium) { join(known, medium); }
  void send(VectorClock& medium) {
    join(medium, known);
    if (actor) ++known[*actor];
  }

 private:
  static void join(VectorClock& into, const VectorClock& from) {
    if (into.size() < from.size()) into.resize(from.size());
    for (std::size_t at = 0; at < from.size(); ++at) into[at] = std::max(into[at], from[at]);
  }
};

}  // namespace tilesim::models::aie
