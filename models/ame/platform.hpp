#pragma once

#include "models/ame/job.hpp"
#include "models/ame/statistics.hpp"
#include "models/ame/timing.hpp"

namespace tilesim::models::ame {

/// Runs a job on a hart, a matrix unit, a bus and memory, all idle and with a cold cache.
Stop run_on_platform(const Job& job, const Timing& timing, Statistics& statistics);

}  // namespace tilesim::models::ame
