#pragma once

#include <span>
#include <string>

#include "sim/run/run.hpp"

namespace tilesim::report {

/// As a compiler would put it: the place, what happened and how often, the line, and what to do.
std::string to_text(const Finding& finding, bool in_colour = false);

/// Each in turn, but a warning that is the same on many lines of a file is given once, with a list.
std::string to_text(std::span<const Finding> findings, bool in_colour = false);

/// A line for each.
std::string to_text(const std::vector<Clamps>& clamps);

/// The predicted cycles of each entry, where most of them went, and a count of the findings.
std::string summary(const Kernel& kernel, const RunResult& result);

}  // namespace tilesim::report
