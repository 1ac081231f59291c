#include "models/aie/lone_tile.hpp"

#include "models/aie/tile.hpp"
#include "models/simulation.hpp"

namespace tilesim::models::aie {

void run_on_lone_tile(Program& program) {
  Simulation simulation;
  Tile tile("tile", program);
  simulation.run();
  tile.core.rethrow_failure();
}

}  // namespace tilesim::models::aie
