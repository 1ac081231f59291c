#pragma once

#include "models/aie/switch_config.hpp"

namespace tilesim::models::aie {

using ArbiterId = std::pair<TileId, unsigned>;

/// Where the switches lead words from one source.
struct Path {
  struct End {
    Port port;
    unsigned hops;
    bool drops_header;

    auto operator<=>(const End&) const = default;
  };
  /// One way through one switch.
  struct Crossing {
    TileId tile;
    SwitchPort slave, master;

    auto operator<=>(const Crossing&) const = default;
  };

  std::vector<End> ends;
  std::vector<Crossing> crossings;
  /// A packet holds these from its header to its last word. Each has the number of its slave.
  std::map<ArbiterId, unsigned> arbiters;
  bool is_packet_switched = false;
  bool is_broken = false;  ///< A branch leads nowhere, which holds up all the others too.

  auto operator<=>(const Path&) const = default;
};

/// The words that each source has sent along each of its paths.
using Traffic = std::map<std::pair<Port, Path>, std::uint64_t>;

}  // namespace tilesim::models::aie
