#pragma once

#include "models/aie/descriptor.hpp"
#include "sim/aie/design/lower/design.hpp"

namespace tilesim::design {

/// Refuses a dimension that a pass cannot walk, since it is empty or stands still.
void check_steps(const Dimension& dimension, const Place& place);

/// A descriptor with just the transfer's length, dimensions, padding and iteration, in words.
models::aie::Descriptor lay_out(const Transfer& transfer, const Port& port);

/// How far the transfer reaches past the end of a tile's buffer. The run checks a host's buffer.
std::int64_t overrun_bytes(const Design& design, const Transfer& transfer, const Chain& chain);

}  // namespace tilesim::design
