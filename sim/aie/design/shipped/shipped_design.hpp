#pragma once

#include "sim/aie/design/run/lowered_design.hpp"

namespace tilesim::design {

/// Of an xclbin, a PDI or a full ELF, whose bytes are the request's `text`. Throws BadRequest or
/// CannotBuild.
std::shared_ptr<LoweredDesign> lower_shipped(const DesignRequest& request);

/// `bytes` is how far the stream's descriptors reach into that buffer.
DesignParameter shipped_parameter(std::size_t index, std::uint64_t bytes);

}  // namespace tilesim::design
