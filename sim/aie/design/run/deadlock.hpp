#pragma once

#include "models/aie/state.hpp"
#include "sim/aie/design/run/dispatch_record.hpp"

namespace tilesim::design {

/// The root cause, and then a line for each wait that leads to it from the sequence. Waits that
/// are no part of that chain are normal, or follow from it, and are left out.
std::string explain_deadlock(const DispatchRecord& record, const models::aie::ArrayState& state);

}  // namespace tilesim::design
