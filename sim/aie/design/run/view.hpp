#pragma once

#include "sim/design/run_design.hpp"
#include "sim/report/json.hpp"

namespace tilesim::report {

/// What a page draws of a run that recorded its timeline: the `report`, and what that lacks.
Json design_view(const DesignResult& result);

}  // namespace tilesim::report
