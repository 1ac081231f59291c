#pragma once

#include "sim/aie/design/lower/sequence.hpp"
#include "sim/aie/design/run/lowered_design.hpp"

namespace tilesim::design {

/// For each buffer, whether several cores, channels or the sequence use it, so that the array is to
/// watch it for races. One that a core shares with a single descriptor under two locks has a
/// cheaper guard, and so have the objects of FIFOs.
std::vector<bool> shared_buffers(const DeviceCode& device, const Sequence& sequence);

}  // namespace tilesim::design
