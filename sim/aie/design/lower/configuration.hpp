#pragma once

#include "models/aie/command.hpp"
#include "models/aie/descriptor.hpp"
#include "sim/aie/design/lower/design.hpp"

namespace tilesim::design {

using models::aie::Command;

/// Turns a design's chains into writes to registers, and hands out the descriptors of each tile.
class Configuration {
 public:
  /// The buffers must have their addresses.
  explicit Configuration(const Design& design) : design_(design) {}

  /// Fills buffers and locks, starts the design's own chains, and enables the cores.
  std::vector<Command> setup();

  /// Gives an id to each transfer that has none.
  void claim(Chain& chain);
  void free(const Chain& chain);
  void write_descriptors(const Chain& chain, std::vector<Command>& commands) const;

 private:
  [[nodiscard]] models::aie::Descriptor descriptor_for(const Transfer& transfer,
                                                       const Port& port) const;

  const Design& design_;
  std::set<std::pair<TileId, unsigned>> taken_;
};

/// Throws CannotBuild if a field does not fit that kind of tile.
void check_fields(const models::aie::Descriptor& descriptor, TileId tile, const Place& place);
void write_descriptor(const models::aie::Descriptor& descriptor, TileId tile, unsigned id,
                      std::vector<Command>& commands);
Command start_command(const Chain& chain);

}  // namespace tilesim::design
