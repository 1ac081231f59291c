#include "sim/aie/kernel/binding.hpp"

#include "sim/aie/jit/executable.hpp"
#include "sim/aie/kernel/placement.hpp"

namespace tilesim {

Binding::Binding(const Kernel& kernel, const RunRequest& request)
    : composition(kernel.entries(), request.steps, request.calls), words(request.steps.size()) {
  std::vector<Room> rooms;
  for (const Slot& slot : composition.slots()) {
    const Buffer* buffer = slot.buffer();
    if (buffer == nullptr) continue;
    if (buffer->bank >= models::aie::bank_count) slot.reject("names a bank, but not one of 0 to 3");
    rooms.push_back({slot.name(), slot.bytes(), buffer->offset, buffer->bank});
    buffers[slot.index].name = slot.name();
  }
  const std::vector<jit::Extent> extents =
      place_buffers(rooms, request.stack_bytes, kernel.executable().globals.blocks);
  for (auto extent = extents.begin(); auto& [index, region] : buffers) region.extent = *extent++;

  for (const Slot& slot : composition.slots()) {
    const auto [owner, offset] = composition.resolve(slot);
    words[slot.step].push_back(slot.parameter.is_buffer
                                   ? jit::pointer_to(buffers.at(owner.index).extent).bits + offset
                                   : slot.bits());
  }
}

}  // namespace tilesim
