#pragma once

#include "sim/aie/design/lower/design.hpp"

namespace tilesim::design {

/// The packet id of a tile's control port.
unsigned controller_id(TileId tile, const Design& design);

/// A flag of aiecc's adds packet flows from a column's shim channels to the control ports of its
/// tiles. The text does not show the flag, so this adds them to each column where a sequence sends
/// a packet that only they would route.
void add_control_overlay(Design& design);

}  // namespace tilesim::design
