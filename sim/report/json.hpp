#pragma once

#include <string>

#include "sim/run/run.hpp"

namespace tilesim::report {

std::string to_json(const Kernel& kernel, const RunResult& result);

/// The report of a run that never began, since its source could not be built.
std::string failure_json(const std::string& message);

}  // namespace tilesim::report
