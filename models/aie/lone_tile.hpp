#pragma once

#include "models/aie/program.hpp"

namespace tilesim::models::aie {

/// Runs a program to its end on one tile, fresh from reset, in a simulation of its own.
void run_on_lone_tile(Program& program);

}  // namespace tilesim::models::aie
