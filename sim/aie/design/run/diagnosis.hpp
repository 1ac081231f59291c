#pragma once

#include "models/aie/array_run.hpp"
#include "sim/aie/design/lower/sequence.hpp"

namespace tilesim::design {

/// "'in' (MM2S 0 of tile (0, 1))", or "core (0, 2)".
std::string describe(const Design& design, const Port& port);

/// Where the design sets up this channel or core. Else its device.
Place place_of(const Design& design, const Sequence& sequence, const Port& port);

/// A line for the sequence and for each core and channel that waits: who, and for what.
std::string describe_waits(const Design& design, const Sequence& sequence,
                           const models::aie::ArrayOutcome& outcome,
                           const std::map<TileId, SourceLocation>& core_places);

}  // namespace tilesim::design
