#pragma once

#include "models/aie/dispatch.hpp"
#include "sim/aie/design/lower/sequence.hpp"
#include "sim/aie/design/run/lowered_design.hpp"

namespace tilesim::design {

/// A dispatch that has ended, with what is needed to speak of it in the design's own terms.
struct DispatchRecord {
  const DeviceCode& device;  ///< That the array holds at the end.
  const Sequence& sequence;
  const models::aie::DispatchOutcome& outcome;
  std::map<TileId, SourceLocation> core_places;  ///< Where each stands.

  /// "'in' (MM2S 0 of tile (0, 1))", or "core (0, 2)".
  [[nodiscard]] std::string describe(const Port& port) const;
  /// Where a core stands, or where a channel is set up. Else the device.
  [[nodiscard]] SourceLocation place_of(const Port& port) const;
  [[nodiscard]] SourceLocation place_of_command(std::size_t index) const;
  /// The first command from that one on which gives the channel a task.
  [[nodiscard]] std::optional<std::size_t> next_start(const Port& port, std::size_t from) const;
};

/// A core goes by one Port, whichever way it uses its stream.
inline Port core_port(TileId tile) { return {.tile = tile, .is_core = true}; }

}  // namespace tilesim::design
