#pragma once

#include <map>
#include <set>
#include <vector>

#include "models/aie/device.hpp"

// A tile's stream switch. Words come in at a slave port and leave by master ports: over a fixed
// circuit, or by the id in each packet's header. The ports are those of aie-rt's register maps.
namespace tilesim::models::aie {

enum class Side { master, slave };

struct SwitchPort {
  Bundle bundle = Bundle::core;
  unsigned channel = 0;

  auto operator<=>(const SwitchPort&) const = default;
};

inline constexpr unsigned rules_per_slave = 4, arbiter_count = 6, selects_per_arbiter = 4;
inline constexpr unsigned packet_id_mask = 31;

/// Sends the packets whose id matches under the mask to an arbiter. The first match counts.
struct PacketRule {
  unsigned id, mask, arbiter, select;

  [[nodiscard]] bool matches(unsigned packet_id) const { return ((packet_id ^ id) & mask) == 0; }
};

/// A master that takes an arbiter's packets. An arbiter passes one whole packet at a time.
struct PacketMaster {
  unsigned arbiter;
  unsigned selects;  ///< A bit for each `select` that it takes.
  bool drops_header;
};

struct SwitchConfig {
  std::map<SwitchPort, SwitchPort> circuits = {};  ///< The slave that feeds each master.
  std::map<SwitchPort, PacketMaster> packet_masters = {};
  std::map<SwitchPort, std::vector<PacketRule>> rules = {};  ///< By slave.
  std::set<Port> shim_dmas = {};  ///< The channels that a shim's mux joins to its south ports.
};

/// How many ports of that bundle the switch has, whether or not the array goes on past them.
unsigned port_count(TileKind kind, Side side, Bundle bundle);
/// A port's place among the registers of its side.
unsigned port_number(TileKind kind, Side side, SwitchPort port);
/// Empty past the last.
std::optional<SwitchPort> numbered_port(TileKind kind, Side side, unsigned number);

/// The masters that a circuit's words, or the packets with that id, go to from a slave.
std::vector<SwitchPort> masters_fed(const SwitchConfig& config, SwitchPort slave,
                                    std::optional<unsigned> id);

/// Where that end of a stream meets its tile's switch. A shim's DMA does at a south port.
SwitchPort switch_port(const Port& port);

/// The slave that a master is wired to: in the next tile, or past the switch's own FIFO. Empty for
/// a master that ends a stream, or that leaves the array.
std::optional<std::pair<TileId, SwitchPort>> wired_to(const Device& device, TileId tile,
                                                      SwitchPort master);

std::string to_string(SwitchPort port);

}  // namespace tilesim::models::aie
