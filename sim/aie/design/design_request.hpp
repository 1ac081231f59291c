#pragma once

#include "sim/design/run_design.hpp"

namespace tilesim::design {

/// Whether it is MLIR, an xclbin, a PDI, a full ELF or an instruction stream.
bool is_of_a_design(const Source& source);
/// The request must have its `text`.
bool is_shipped(const DesignRequest& request);

/// Throws BadRequest for an xclbin or a PDI that has none.
void check_has_instructions(const DesignRequest& request);

/// Takes the one design and any instruction stream out of the sources, and leaves the rest as its
/// kernels. The target is the design's own. Throws BadRequest.
DesignRequest request_among(BuildRequest build);

/// What the request gives, or else what its file holds.
std::string text_of(const DesignRequest& request);

/// Empty where the design has a placeholder for its device. It lowers nothing.
std::optional<aie::Architecture> own_target(const DesignRequest& request);

}  // namespace tilesim::design
