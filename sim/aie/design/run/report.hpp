#pragma once

#include "sim/design/run_design.hpp"

namespace tilesim::report {

std::string summary(const DesignResult& result);
std::string to_json(const DesignResult& result);

/// A track for each core and channel.
std::string timeline(const DesignResult& result);

}  // namespace tilesim::report
