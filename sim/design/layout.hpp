#pragma once

#include "models/aie/descriptor.hpp"
#include "sim/design/design.hpp"

namespace tilesim::design {

/// A descriptor with just the transfer's length, dimensions, padding and iteration, in words.
models::aie::Descriptor lay_out(const Transfer& transfer, const Port& port);

}  // namespace tilesim::design
