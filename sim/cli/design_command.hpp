#pragma once

#include "sim/cli/run_command.hpp"

namespace tilesim::cli {

/// Whether one of the sources is a `.mlir` file.
bool is_design(const BuildFlags& flags);

ExitStatus run_design(const RunFlags& flags);

}  // namespace tilesim::cli
