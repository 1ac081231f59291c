#pragma once

#include "sim/aie/design/lower/configuration.hpp"

namespace tilesim::design {

/// Adds the commands of an operation that names registers or tokens directly. False for any other.
bool lower_register_write(const Op& op, Scope& scope, Design& design,
                          std::vector<Command>& commands);

}  // namespace tilesim::design
