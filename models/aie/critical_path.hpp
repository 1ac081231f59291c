#pragma once

#include <map>

#include "models/aie/dependence_graph.hpp"

// What a dependence graph tells of its dispatch. Actors are numbered as the graph has them.
namespace tilesim::models::aie {

/// A figure for each actor, and each kind of work.
template <class Figure>
using ByWork = std::vector<std::array<Figure, kinds_of_work>>;

/// The chain of steps that ended the dispatch, or that ends the graph if that is cut.
struct CriticalPath {
  ByWork<std::uint64_t> cycles;
  std::map<Resource, std::uint64_t> waits = {};  ///< How often it was held up by each.
  std::uint64_t length = 0;
};

CriticalPath critical_path(const DependenceGraph& graph);
/// The cycles of all steps.
ByWork<std::uint64_t> all_work(const DependenceGraph& graph);

/// A change to a design, as its graph would feel it.
struct WhatIf {
  explicit WhatIf(const DependenceGraph& graph) : cuts(graph.actors.size()) {}

  ByWork<float> cuts;  ///< The share of the work that goes. Below 0, it grows.
  /// Whoever takes one of these waits only for what it waited for so many turns before. That is a
  /// deeper FIFO, or a sequence that starts more tasks before it awaits one.
  std::map<Resource, unsigned> slack = {};
};

/// The cycle at which the graph would end.
std::uint64_t replay(const DependenceGraph& graph, const WhatIf& change);

}  // namespace tilesim::models::aie
