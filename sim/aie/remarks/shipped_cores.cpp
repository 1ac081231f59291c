#include "sim/aie/remarks/shipped_cores.hpp"

#include <fmt/format.h>

#include "sim/aie/design/shipped/shipped_design.hpp"
#include "sim/aie/remarks/machine_code.hpp"

namespace tilesim::remarks {

Remarks remark_on_shipped(const DesignRequest& request) {
  const std::shared_ptr<design::LoweredDesign> lowered = design::lower_shipped(request);
  Remarks found{lowered->machine_programs.target, RemarksRequest().stack_bytes};
  std::map<const binary::CoreImage*, std::size_t> builds;
  for (const design::DeviceCode& device : lowered->devices) {
    for (const design::CoreFunction& function : device.source.functions) {
      const design::TileId tile = function.tile;
      if (builds.try_emplace(function.machine_code, found.builds.size()).second) {
        BuildRemarks& build = found.builds.emplace_back();
        build.entry = build.symbol = fmt::format("core_{}_{}", tile.column, tile.row);
        build.place = {lowered->file};
        build.stack_budget = device.design.cores.at(tile).stack_bytes;
        build.stack_bytes = 0;
        build.is_machine_code = true;
        add_machine_code({std::make_shared<binary::Object>(function.machine_code->object)},
                         {binary::CoreImage::entry}, build);
      }
      found.builds[builds.at(function.machine_code)].cores.push_back(tile);
    }
  }
  return found;
}

}  // namespace tilesim::remarks
