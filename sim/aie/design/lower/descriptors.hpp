#pragma once

#include "models/aie/descriptor.hpp"
#include "models/aie/dispatch.hpp"
#include "models/aie/registers.hpp"
#include "sim/aie/design/lower/design.hpp"

// From a design's chains to the registers of buffer descriptors.
namespace tilesim::design {

using models::aie::Command;

/// Hands out the descriptor ids of each tile, the lowest first.
class DescriptorPool {
 public:
  /// Throws CannotBuild where the channel has none left.
  unsigned take(const Port& port, const Place& place);
  void release(TileId tile, unsigned id) { taken_.erase({tile, id}); }
  /// Takes the ids that the chain names itself.
  void reserve(const Chain& chain);
  /// The same, and gives an id to each transfer that has none.
  void number(Chain& chain);

 private:
  std::set<std::pair<TileId, unsigned>> taken_;
};

/// Throws CannotBuild if a field does not fit that kind of tile.
void check_fields(const models::aie::Descriptor& descriptor, TileId tile, const Place& place);
void write_descriptor(const models::aie::Descriptor& descriptor, TileId tile, unsigned id,
                      std::vector<Command>& commands);
/// Its transfers must have their ids, and their buffers addresses.
void write_descriptors(const Design& design, const Chain& chain, std::vector<Command>& commands);

inline models::aie::Task task_for(const Chain& chain) {
  return {*chain.transfers.front().id, chain.repeats, chain.issues_token};
}

}  // namespace tilesim::design
