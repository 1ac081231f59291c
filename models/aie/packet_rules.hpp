#pragma once

#include <span>

#include "models/aie/pathfinder.hpp"

namespace tilesim::models::aie {

/// What a switch has too few of, and the hop that found none left.
struct Shortage {
  Hop hop;
  std::string message;
};

/// Adds to one switch the rules, arbiters and selects that make these hops of packets, with every
/// header kept. It leaves alone the selects that the switch uses already.
std::optional<Shortage> add_packet_rules(std::span<const Hop> hops, SwitchConfig& config);

}  // namespace tilesim::models::aie
