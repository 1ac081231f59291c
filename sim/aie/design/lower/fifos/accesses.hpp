#pragma once

#include "sim/aie/design/lower/design.hpp"

namespace tilesim::design {

/// An acquire or a release in the body of a core.
struct FifoAccess {
  const Op* op;
  TileId core;
  std::string_view name;
  std::optional<bool> produces;  ///< Empty where it names a pool's endpoint, which has one role.
  std::int64_t count;
  bool releases;
  /// An acquire gave a view until August 2026, when mlir-aie also became stricter.
  bool gives_view;
  std::vector<const Op*> loops;  ///< Around it, the innermost last.
};

/// Refuses one outside a core, and a loop that releases more than it acquires.
std::vector<FifoAccess> read_fifo_accesses(const Design& design);

}  // namespace tilesim::design
