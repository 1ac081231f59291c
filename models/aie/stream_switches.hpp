#pragma once

#include "models/aie/path.hpp"
#include "models/aie/registers.hpp"

namespace tilesim::models::aie {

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
  /// Its circuit, or the path of each packet id, if that ends anywhere.
  std::set<Path> paths_from(const Port& source);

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
