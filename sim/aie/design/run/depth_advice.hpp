#pragma once

#include "sim/aie/design/run/what_if.hpp"
#include "sim/design/bottleneck.hpp"

namespace tilesim::design {

/// The fewest FIFOs to deepen, by the least, for nearly all the gain that there is room for.
std::optional<Advice> advise_on_depths(const Experiments& experiments);

}  // namespace tilesim::design
