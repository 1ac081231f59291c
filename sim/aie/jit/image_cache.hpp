#pragma once

#include "sim/aie/binary/objects.hpp"
#include "sim/aie/compile/link/design_link.hpp"
#include "sim/aie/jit/runtime/image.hpp"

namespace tilesim::jit {

struct StoredImage : Image {
  std::string digest;  ///< A hash of the whole image, which keys its host code in the cache.
};

/// From the cache, unless the request, a file that it reads or tilesim itself has changed.
/// Throws BadRequest or CannotBuild. A lone tile has one image, and a design has one for each set
/// of cores that link alike.
std::vector<StoredImage> images_for(BuildRequest request,
                                    const std::optional<compile::DesignLink>& design = {});

/// Of a core's whole program. `key` must tell its executable from any other.
StoredImage image_of_core(const binary::Object& executable, const std::string& entry,
                          std::string_view key, bool is_traced);

}  // namespace tilesim::jit
