#pragma once

#include <span>

#include "models/aie/command.hpp"
#include "models/aie/topology.hpp"

// The registers that connect tiles: switches, shim muxes and cascades.
namespace tilesim::models::aie {

/// The writes that set a topology's switches, cascades and pad words. Its routes must be among its
/// switches already.
std::vector<Command> connection_writes(const Topology& topology);

/// What a switch's registers say. `words` start at the tile's `switch_registers`.
SwitchConfig decode_switch(TileId tile, std::span<const std::uint32_t> words, std::uint32_t mux,
                           std::uint32_t demux);

}  // namespace tilesim::models::aie
