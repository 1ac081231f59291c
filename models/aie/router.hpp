#pragma once

#include <span>
#include <stdexcept>

#include "models/aie/topology.hpp"

namespace tilesim::models::aie {

struct Unroutable : std::runtime_error {
  std::size_t route;  ///< The index of one that cannot be routed.

  Unroutable(std::size_t route, const std::string& message)
      : std::runtime_error(message), route(route) {}
};

/// Adds to the switches the circuits and packet rules that carry the routes, around what is set
/// there already. A route takes a shortest path where there is room, and one that the switches
/// carry already adds nothing. Throws Unroutable, and then leaves the switches as they were.
void route(const Device& device, std::span<const Route> routes,
           std::map<TileId, SwitchConfig>& switches);

}  // namespace tilesim::models::aie
