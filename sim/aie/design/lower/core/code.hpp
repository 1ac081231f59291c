#pragma once

#include <memory>

#include "sim/aie/design/lower/core/source.hpp"
#include "sim/aie/jit/executable.hpp"

namespace tilesim::design {

/// Cores that link the same objects for the same calls share an executable.
struct CoreCode {
  std::shared_ptr<const jit::Executable> executable;
  std::size_t entry;
};

/// Compiles the kernels, and links each core as its `link_with`s ask. `file` is the design's.
/// Throws BadRequest, CannotBuild or compile::CannotLink.
std::map<TileId, CoreCode> compile_cores(const Design& design, const CoreSource& cores,
                                         const std::string& file, BuildRequest kernels);

}  // namespace tilesim::design
