#pragma once

#include "sim/check/subject/subject.hpp"

namespace tilesim::check {

/// An AIE kernel, on a lone tile.
extern const Toolchain kernel_toolchain;

// A design's kernels are built and read in the same way.
BuildRequest aie_request(const Case& one, bool records_lines = false);
void read_aie_sources(const BuildRequest& request, const compile::AstReader& reader);

}  // namespace tilesim::check
