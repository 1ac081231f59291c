#pragma once

#include "sim/report/json.hpp"
#include "sim/run/run.hpp"

namespace tilesim::report {

/// With the schedules of its hottest loops.
Json profile_view(const Profile& profile);

/// A run's report, with the schedules of its hottest loops and the map of its memory.
Json kernel_view(const Kernel& kernel, const RunRequest& request, const RunResult& result);

}  // namespace tilesim::report
