#pragma once

#include "sim/execute/image.hpp"

namespace tilesim::execute {

struct StoredImage : Image {
  std::string digest;  ///< Of all of it.
};

/// From the cache, unless the request, a file that it reads or tilesim itself has changed.
/// Throws BadRequest or CannotBuild.
StoredImage image_for(BuildRequest request, Home home);

}  // namespace tilesim::execute
