#pragma once

#include "models/aie/stream_switches.hpp"
#include "sim/aie/design/lower/design.hpp"

namespace tilesim::design {

/// Makes a FIFO of each stream that has a ring of locked descriptors at one of its ends. It is
/// named for the channel that sends.
void recover_fifos(models::aie::StreamSwitches& switches, Design& design);

}  // namespace tilesim::design
