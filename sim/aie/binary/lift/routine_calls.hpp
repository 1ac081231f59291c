#pragma once

#include "sim/aie/binary/lift/core_builder.hpp"

namespace tilesim::binary {

/// Emits a call of our own C library or runtime routine, with its arguments and its result in the
/// registers that Peano gives them.
void call_routine(CoreBuilder& ir, const std::string& name, jit::ProfileCounters& counters);

}  // namespace tilesim::binary
