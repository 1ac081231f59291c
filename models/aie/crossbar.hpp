#pragma once

#include "models/aie/switch_config.hpp"

// What a stream switch can be set to do. The facts are those of mlir-aie's AIE2TargetModel.
namespace tilesim::models::aie {

/// A switch has no ports that face off the array, but for a shim's to the south.
bool has_port(const Device& device, TileId tile, Side side, SwitchPort port);

/// Whether the crossbar joins these two of its ports. It is not a full one.
bool can_connect(TileKind kind, SwitchPort slave, SwitchPort master);

}  // namespace tilesim::models::aie
