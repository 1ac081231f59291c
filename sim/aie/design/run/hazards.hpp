#pragma once

#include "sim/aie/design/run/dispatch_record.hpp"
#include "sim/report/finding_log.hpp"

namespace tilesim::design {

/// Raises what may have harmed a dispatch without stopping it.
void report_hazards(const DispatchRecord& record, report::FindingLog& log);

}  // namespace tilesim::design
