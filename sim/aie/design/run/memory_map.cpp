#include "sim/aie/design/run/memory_map.hpp"

#include <algorithm>

namespace tilesim::design {
namespace {

void append_in_order(std::vector<MemoryRegion> regions, std::vector<MemoryRegion>& to) {
  std::ranges::stable_sort(regions, {}, [](const MemoryRegion& region) {
    return std::pair(region.tile, region.address);
  });
  std::ranges::move(regions, std::back_inserter(to));
}

}  // namespace

void add_memory_map(const DeviceCode& device, DesignResult& result) {
  const Design& design = device.design;
  const std::string name(design.name);
  std::vector<MemoryRegion> buffers, reserved;
  buffers.reserve(design.buffers.size());
  for (const TileBuffer& buffer : design.buffers) {
    buffers.push_back({buffer.name, name, buffer.tile, *buffer.address,
                       static_cast<std::uint32_t>(buffer.type.bytes())});
  }
  for (const auto& [tile, code] : device.code) {
    reserved.push_back({"the stack", name, tile, 0, design.cores.at(tile).stack_bytes});
    for (const auto& [global, extent] : code.executable->globals.regions)
      reserved.push_back({global, name, tile, extent.begin - jit::data_memory.begin, extent.size});
  }
  append_in_order(std::move(buffers), result.buffers);
  append_in_order(std::move(reserved), result.reserved);
}

}  // namespace tilesim::design
