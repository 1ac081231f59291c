#pragma once

#include "sim/aie/binary/lift/execution.hpp"

namespace tilesim::binary {

/// Whether a narrowing to bfloat16 is a step of an emulated f32 multiply or comparison, in which
/// the rounding mode loses nothing. Machine code does not say, so this looks at what follows it.
bool makes_a_limb(const Execution& narrowing);

}  // namespace tilesim::binary
