#pragma once

#include "sim/aie/compile/link/design_link.hpp"
#include "sim/aie/jit/runtime/image.hpp"

namespace tilesim::jit {

struct StoredImage : Image {
  std::string digest;  ///< Of all of it.
};

/// From the cache, unless the request, a file that it reads or tilesim itself has changed.
/// Throws BadRequest or CannotBuild. A lone tile has one, and a design one for each program.
std::vector<StoredImage> images_for(BuildRequest request,
                                    const std::optional<compile::DesignLink>& design = {});

}  // namespace tilesim::jit
