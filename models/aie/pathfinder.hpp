#pragma once

#include "models/aie/switch_config.hpp"

// Finds each stream a tree of wires by negotiated congestion (McMurchie and Ebeling's PathFinder,
// 1995). Streams may at first take the same wire, whose price then rises until all but one leave.
namespace tilesim::models::aie {

using TilePort = std::pair<TileId, SwitchPort>;
using PacketIds = std::uint32_t;  ///< A bit for each. A circuit has none.

/// A step through one switch.
struct Hop {
  TileId tile;
  SwitchPort slave, master;
  PacketIds ids;
  std::size_t route;  ///< One that takes this step, to blame.
};

/// All that leaves one source.
struct Net {
  struct Sink {
    TilePort master;
    PacketIds ids;
    std::size_t route;
  };

  TilePort source;
  std::vector<Sink> sinks = {};
  /// Nets of one group may share a wire, if their ids differ. A circuit is in none.
  std::optional<std::size_t> group = {};
  bool has_priority = false;
  std::vector<Hop> tree = {};  ///< Each hop comes after the one that feeds it.
};

class Pathfinder {
 public:
  /// No path passes through one of the `closed` masters, though it may end there.
  Pathfinder(const Device& device, const std::set<TilePort>& closed);

  /// Gives the net the cheapest tree at today's prices. Returns a sink that no path reaches.
  const Net::Sink* reroute(Net& net);

  /// Whether a net that cannot share this hop's wire has it too.
  [[nodiscard]] bool is_contested(const Net& net, const Hop& hop) const;
  /// Makes a hop's wire dearer for good, and returns how dear it is now.
  double raise_price(const Hop& hop);
  /// Makes it dearer to take any wire that is in use.
  void raise_pressure();
  /// Makes packets that may share a wire prefer not to.
  void raise_sharing_price();

 private:
  /// A master and the slave that it feeds, known by the slave's index.
  struct Wire {
    TilePort slave;
    SwitchPort master = {};
    std::vector<std::size_t> onward = {};
    double price = 1;
    std::vector<std::pair<const Net*, PacketIds>> users = {};
  };

  [[nodiscard]] std::optional<std::size_t> wire_of(const Hop& hop) const;
  [[nodiscard]] std::size_t rivals(std::size_t wire, const Net& net, PacketIds ids) const;
  /// The wires from the net's source to a switch that feeds the sink. Empty if there are none.
  /// `feeders` gives the wire before each that is in the net's tree.
  [[nodiscard]] std::vector<std::size_t> search(
      const Net& net, const Net::Sink& sink,
      const std::map<std::size_t, std::size_t>& feeders) const;

  Device device_;
  std::vector<Wire> wires_;
  double pressure_ = 0.5, sharing_price_ = 0;
};

}  // namespace tilesim::models::aie
