#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "models/aie/switch_config.hpp"

namespace tilesim::models::aie {

/// Several routes from one port make a broadcast.
struct Route {
  Port from, to;
  std::optional<unsigned> packet_id = {};  ///< Empty for a circuit.
  bool keeps_header = false;
  bool has_priority = false;  ///< It chooses its path first, and others give way.
};

/// The tiles of an array, and how they are connected at first. The connections are only register
/// writes, so later ones can change them.
struct Topology {
  Device device = npu1;
  std::set<TileId> tiles = {};  ///< No other tile is built, so none costs anything.
  std::vector<Route> routes = {};
  std::map<TileId, TileId> cascades = {};  ///< From the sender to the receiver.
  std::map<Port, std::uint32_t> pad_words = {};
  std::map<TileId, SwitchConfig> switches = {};  ///< Set by hand. The `routes` go around these.
};

}  // namespace tilesim::models::aie
