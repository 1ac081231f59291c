#pragma once

#include "sim/aie/design/lower/design.hpp"
#include "sim/aie/jit/runtime/guest_pointer.hpp"

namespace tilesim::design {

/// Gives every buffer an address. A core's stack is at the bottom of its memory, and `globals` has
/// the stretches that its kernels take. Throws CannotBuild where they do not fit.
void allocate_buffers(Design& design,
                      const std::map<TileId, std::span<const jit::Extent>>& globals);

}  // namespace tilesim::design
