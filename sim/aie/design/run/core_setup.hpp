#pragma once

#include "sim/aie/design/lower/core/source.hpp"
#include "sim/aie/design/lower/sequence.hpp"
#include "sim/aie/jit/runtime/array_link.hpp"

namespace tilesim::design {

/// What a core's program is given, and what it is held to.
struct CoreSetup {
  SourceLocation place;
  std::uint32_t stack_bytes;
  std::vector<jit::Region> regions = {};  ///< Machine code that is a whole program has none.
  std::vector<std::uint64_t> arguments = {};
  std::vector<jit::Guard> guards = {};
  std::vector<jit::Extent> watched = {};  ///< For races.
};

/// Of a compiled body. `watched` has a flag for each of the design's buffers.
CoreSetup setup_of(const Design& design, const CoreFunction& function,
                   const std::vector<bool>& watched);

/// Of machine code, whose addresses do not say which buffer they were meant for. So only its stores
/// are held to the locks, and only if the `sequence` leaves the tile as it was configured.
CoreSetup setup_of_machine_code(const Design& design, const CoreFunction& function,
                                const Sequence& sequence);

}  // namespace tilesim::design
