#pragma once

#include <string>
#include <vector>

#include "models/aie/dependence_graph.hpp"

namespace tilesim {

/// A change to a design, and what it is predicted to gain.
struct Advice {
  /// What one end of a FIFO should have.
  struct Depth {
    std::string fifo;
    models::aie::TileId tile;
    unsigned depth;
  };

  std::string lever, text;
  std::uint64_t cycles_saved;
  std::vector<std::string> actors = {};  ///< The cores or channels to change.
  std::vector<Depth> depths = {};
};

/// Why a dispatch took as long as it did. docs/aie/design-bottlenecks.md tells how it is found.
struct Bottleneck {
  struct Part {
    models::aie::Work work;
    std::string name;  ///< Of a core or a channel, or "the sequence".
    std::uint64_t cycles;
  };

  std::string name;                 ///< Of a core or a channel, "host memory" or "the sequence".
  std::vector<Part> critical_path;  ///< The longest first. They add up to the dispatch's cycles.
  std::vector<Advice> advice;       ///< The best first. Each gain is of that change alone.
  double examined = 1;              ///< The share of a long dispatch that all this is judged from.
};

}  // namespace tilesim
