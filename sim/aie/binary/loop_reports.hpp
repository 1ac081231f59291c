#pragma once

#include "sim/aie/binary/survey.hpp"
#include "sim/run/loop_report.hpp"

namespace tilesim::binary {

/// One for each of the survey's loops. Its II is a count of bundles, and no prediction.
std::vector<LoopReport> loop_reports(const Program& program, const Survey& survey);

}  // namespace tilesim::binary
