#pragma once

#include "models/aie/state.hpp"
#include "sim/aie/design/run/dispatch_record.hpp"
#include "sim/report/finding_log.hpp"

namespace tilesim::design {

/// Raises `leftover-data` where words that came from the host still wait in an array at rest. What
/// the array makes or repeats by itself is meant to be there.
void report_leftovers(const DispatchRecord& record, const models::aie::ArrayState& state,
                      report::FindingLog& log);

}  // namespace tilesim::design
