#pragma once

#include "sim/aie/design/run/lowered_design.hpp"

namespace tilesim::design {

/// Appends what a device, once built, keeps in its tiles to the result's `buffers` and `reserved`.
void add_memory_map(const DeviceCode& device, DesignResult& result);

}  // namespace tilesim::design
