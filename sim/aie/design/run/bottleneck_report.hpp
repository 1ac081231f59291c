#pragma once

#include "sim/design/design_result.hpp"
#include "sim/report/json.hpp"

namespace tilesim::report {

/// Empty for a run that stopped.
std::string bottleneck_text(const DesignResult& result);
/// Its keys in a design's report.
Json bottleneck_json(const DesignResult& result);

}  // namespace tilesim::report
