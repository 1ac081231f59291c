#pragma once

#include "sim/apps/cli/run_session.hpp"

namespace tilesim::cli {

ExitStatus run_design(RunSession& session);

}  // namespace tilesim::cli
