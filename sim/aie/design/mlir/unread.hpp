#pragma once

#include "sim/aie/design/mlir/syntax.hpp"

// Whatever a reader passed over might change what the design does, so it is refused by name.
namespace tilesim::design {

/// Call it once the operation has been read. It leaves out the operations of its regions.
void refuse_unread(const Op& op);
/// The same for those too, at any depth.
void refuse_unread_within(const Op& op);

}  // namespace tilesim::design
