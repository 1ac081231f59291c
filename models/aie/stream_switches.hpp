#pragma once

#include "models/aie/registers.hpp"
#include "models/aie/switch_config.hpp"

namespace tilesim::models::aie {

using ArbiterId = std::pair<TileId, unsigned>;

/// Where the switches lead words from one source.
struct Path {
  struct End {
    Port port;
    unsigned hops;
    bool drops_header;
  };

  std::vector<End> ends;
  std::set<ArbiterId> arbiters;  ///< A packet holds these from its header to its last word.
  bool is_packet_switched = false;
  bool is_broken = false;  ///< A branch leads nowhere, which holds up all the others too.
};

/// The stream switches of all of a device's tiles, as their registers have them.
class StreamSwitches {
 public:
  explicit StreamSwitches(const Device& device) : device_(device) {}

  // The register is a `stream_switch` or a `shim_mux`.
  [[nodiscard]] std::uint32_t read(TileId tile, Register at) { return word(tiles_[tile], at); }
  void write(TileId tile, Register at, std::uint32_t value);
  void reset() { tiles_.clear(); }

  /// Without an id, a path is broken where it meets packet rules.
  Path trace(const Port& source, std::optional<unsigned> packet_id = {});

 private:
  struct Switch {
    std::array<std::uint32_t, switch_words> words{};
    std::array<std::uint32_t, 2> muxes{};
    std::optional<SwitchConfig> decoded;
  };
  struct Position {
    TileId tile;
    unsigned hops;
    bool has_dropped_header;
  };

  static std::uint32_t& word(Switch& registers, Register at);
  const SwitchConfig& config_of(TileId tile);
  void enter(Position at, SwitchPort slave, std::optional<unsigned> packet_id, Path& path);
  void leave(Position at, SwitchPort master, std::optional<unsigned> packet_id, Path& path);

  const Device& device_;
  std::map<TileId, Switch> tiles_;
  std::set<std::pair<TileId, SwitchPort>> visited_;
};

}  // namespace tilesim::models::aie
