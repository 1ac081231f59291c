#pragma once

#include <span>
#include <string>

#include "sim/report/finding.hpp"

namespace tilesim::report {

/// As a compiler would put it: the place, what happened and how often, the line, and what to do.
std::string to_text(const Finding& finding, bool in_colour = false);

/// Each in turn, but a warning that is the same on many lines of a file is given once, with a list.
std::string to_text(std::span<const Finding> findings, bool in_colour = false);

/// A line such as "1 error, 2 warnings".
std::string tally(std::span<const Finding> findings, bool stopped);

}  // namespace tilesim::report
