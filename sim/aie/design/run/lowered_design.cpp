#include "sim/aie/design/run/lowered_design.hpp"

#include "sim/aie/design/design_request.hpp"
#include "sim/aie/design/lower/buffer_allocation.hpp"
#include "sim/aie/design/mlir/parser.hpp"

namespace tilesim::design {

LoweredDesign::LoweredDesign(DesignRequest given)
    : request(std::move(given)),
      file(request.path),
      text(text_of(request)),
      ops(parse(text, file)),
      module(read_module(ops, request.device, request.sequence, request.target)) {
  devices.reserve(module.designs.size());
  for (const Design& design : module.designs) devices.push_back({design, write_cores(design)});
}

const std::optional<Finding>& LoweredDesign::build() {
  const std::scoped_lock lock(mutex_);
  if (is_built_) return link_failure_;
  try {
    for (auto& [design, source, code] : devices)
      code = compile_cores(design, source, file, request.kernels);
    for (std::size_t index = 0; index < devices.size(); ++index) {
      std::map<TileId, std::span<const jit::Extent>> globals;
      for (const auto& [tile, core] : devices[index].code)
        globals[tile] = core.executable->globals.blocks;
      Design placed = module.designs[index];  // A copy, so that a refusal changes nothing.
      allocate_buffers(placed, globals);
      module.designs[index] = std::move(placed);
    }
  } catch (const compile::CannotLink& failure) {
    link_failure_ = failure.finding;
  }
  is_built_ = true;
  return link_failure_;
}

}  // namespace tilesim::design
