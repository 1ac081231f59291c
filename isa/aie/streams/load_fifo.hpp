#pragma once

#include "isa/aie/context.hpp"

namespace tilesim::aie::op {

/// The bytes in a load FIFO after an instruction that takes `taken` of them, and loads a word if
/// that leaves room. It is negative if the FIFO ran dry. `at` is the stream's next byte.
int held_after(const Context&, Pointer at, unsigned held, unsigned taken);

}  // namespace tilesim::aie::op
