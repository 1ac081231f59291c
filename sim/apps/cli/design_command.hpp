#pragma once

#include "sim/apps/cli/run_session.hpp"

namespace tilesim::cli {

/// Whether one of the sources is a `.mlir` file.
bool is_design(const BuildFlags& flags);

ExitStatus run_design(RunSession& session);

}  // namespace tilesim::cli
