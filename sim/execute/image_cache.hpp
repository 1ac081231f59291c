#pragma once

#include "sim/compile/design_link.hpp"
#include "sim/execute/image.hpp"

namespace tilesim::execute {

struct StoredImage : Image {
  std::string digest;  ///< Of all of it.
};

/// From the cache, unless the request, a file that it reads or tilesim itself has changed.
/// Throws BadRequest or CannotBuild. A lone tile has one, and a design one for each program.
std::vector<StoredImage> images_for(BuildRequest request,
                                    const std::optional<compile::DesignLink>& design = {});

}  // namespace tilesim::execute
