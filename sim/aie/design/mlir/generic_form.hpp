#pragma once

#include "sim/aie/design/mlir/syntax.hpp"

namespace tilesim::design {

/// Rewrites `"name"(operands)[successors] <{properties}> (regions) {attributes} : type` as the
/// operation's own printer would, by custom_forms.hpp. One that is not there keeps the quotes
/// around its name, so that no reader takes it for its own.
void to_custom_form(Op& op);

}  // namespace tilesim::design
