#pragma once

#include <memory>

#include "sim/aie/design/lower/core/source.hpp"
#include "sim/aie/jit/executable.hpp"

namespace tilesim::design {

/// What the linker is asked for, and where each core's body is among its programs.
struct LinkedCores {
  struct Core {
    std::size_t program, entry;
  };
  compile::DesignLink link;
  std::map<TileId, Core> cores = {};
};

/// Whether any switch takes the packets of a trace unit.
bool is_traced(const Design& design);

/// `file` is the design's.
LinkedCores plan_link(const Design& design, const CoreSource& cores, const std::string& file);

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
