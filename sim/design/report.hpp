#pragma once

#include "sim/design/run_design.hpp"

namespace tilesim::report {

std::string summary(const DesignResult& result);
std::string to_json(const DesignResult& result);

/// In Chrome's trace event format, which Perfetto opens. A microsecond stands for a cycle.
std::string timeline(const DesignResult& result);

}  // namespace tilesim::report
