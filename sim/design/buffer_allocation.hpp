#pragma once

#include "sim/design/design.hpp"
#include "sim/execute/guest_pointer.hpp"

namespace tilesim::design {

/// Gives every buffer an address. A core's stack is at the bottom of its memory, and `globals` has
/// the stretches that its kernels take. Throws CannotBuild where they do not fit.
void allocate_buffers(Design& design,
                      const std::map<TileId, std::span<const execute::Extent>>& globals);

}  // namespace tilesim::design
