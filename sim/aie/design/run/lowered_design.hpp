#pragma once

#include <mutex>

#include "sim/aie/design/lower/core/code.hpp"
#include "sim/aie/design/lower/module.hpp"
#include "sim/design/run_design.hpp"

namespace tilesim::design {

/// One device of a module, with its cores.
struct DeviceCode {
  const Design& design;
  CoreSource source;
  std::map<TileId, CoreCode> code = {};
};

/// A design's text and all that is made from it. Each member points into those before it.
class LoweredDesign {
 public:
  explicit LoweredDesign(DesignRequest given);

  /// Compiles the cores and gives the buffers their addresses, if that has not been done. Returns
  /// why aiecc could not link a core, if it could not.
  const std::optional<Finding>& build();

  const DesignRequest request;
  const std::string file, text;
  std::vector<Op> ops;
  Module module;
  std::vector<DeviceCode> devices;  ///< In the order of the module.

 private:
  std::mutex mutex_;
  bool is_built_ = false;
  std::optional<Finding> link_failure_;
};

}  // namespace tilesim::design
