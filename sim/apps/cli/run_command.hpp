#pragma once

#include "sim/apps/cli/run_session.hpp"

namespace tilesim::cli {

ExitStatus run_command(const RunFlags& flags);

}  // namespace tilesim::cli
