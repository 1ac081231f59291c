#pragma once

#include "sim/aie/design/lower/design.hpp"

namespace tilesim::binary {
class CoreImage;
}

namespace tilesim::design {

struct CoreFunction {
  TileId tile;
  std::string name;
  std::vector<std::size_t> buffers;                 ///< Its arguments.
  std::set<const Op*> callees;                      ///< The kernels that it calls.
  std::set<std::size_t> locks;                      ///< Those that it may release.
  const binary::CoreImage* machine_code = nullptr;  ///< If it has that in place of a body.
};

/// The core bodies as C++, so that they are compiled and timed just as kernels are. Its lines are
/// numbered as those of the design.
struct CoreSource {
  std::string text;
  std::vector<CoreFunction> functions;
};

CoreSource write_cores(const Design& design);

}  // namespace tilesim::design
