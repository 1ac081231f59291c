#pragma once

#include "sim/report/json_parts.hpp"
#include "sim/run/run.hpp"

namespace tilesim::html {

/// A run's report, with the schedules of its hottest loops and the map of its memory.
report::Json kernel_view(const Kernel& kernel, const RunRequest& request, const RunResult& result);

}  // namespace tilesim::html
