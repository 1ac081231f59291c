#include "sim/aie/kernel/binding.hpp"

#include <fmt/format.h>

#include "sim/aie/jit/executable.hpp"
#include "sim/aie/kernel/placement.hpp"
#include "sim/base/scalars.hpp"
#include "sim/base/wording.hpp"
#include "sim/errors.hpp"

namespace tilesim {
namespace {

// One argument of the whole request, with the parameter that it is for.
struct Slot {
  std::size_t index;
  std::size_t step;
  const Signature& entry;
  const Parameter& parameter;
  const Argument& argument;

  [[noreturn]] void reject(const std::string& why) const {
    throw BadRequest(fmt::format("argument {} ({}) {}", index, parameter.declaration, why));
  }
};

std::vector<Slot> slots_of(const Kernel& kernel, const RunRequest& request) {
  std::vector<Slot> slots;
  for (std::size_t step = 0; step < request.steps.size(); ++step) {
    const auto& [entry_index, arguments] = request.steps[step];
    if (entry_index >= kernel.entries().size())
      throw BadRequest("a step names no entry of the kernel");
    const Signature& entry = kernel.entries()[entry_index];
    check_argument_count(entry, arguments.size());
    for (std::size_t index = 0; index < arguments.size(); ++index) {
      const Slot& slot =
          slots.emplace_back(slots.size(), step, entry, entry.parameters[index], arguments[index]);
      if (slot.parameter.is_buffer == std::holds_alternative<Scalar>(slot.argument)) {
        slot.reject(slot.parameter.is_buffer ? "needs a buffer, not a number"
                                             : "needs a number, not a buffer");
      }
    }
  }
  return slots;
}

Room room_for(const Slot& slot, const Buffer& buffer, std::uint32_t calls) {
  const std::uint64_t tiles = buffer.role == Buffer::Role::in ? calls : 1;
  if (buffer.data.bytes.empty()) slot.reject("is empty");
  if (buffer.data.count() % tiles != 0) {
    slot.reject(fmt::format("has {} elements, which do not divide into {} calls",
                            buffer.data.count(), calls));
  }
  if (buffer.role == Buffer::Role::out && buffer.data.bytes.size() > max_array_bytes / calls) {
    slot.reject(fmt::format("would be over the limit of {} MiB", max_array_bytes >> 20));
  }
  if (buffer.bank >= models::aie::bank_count) slot.reject("names a bank, but not one of 0 to 3");
  const std::string& name = slot.parameter.name;
  return {name.empty() ? fmt::format("argument {}", slot.index) : "'" + name + "'",
          tile_bytes(buffer, calls), buffer.offset, buffer.bank};
}

std::uint64_t scalar_word(const Slot& slot, const Scalar& scalar) {
  if (const auto bits = scalar_bits(scalar, *slot.parameter.type)) return *bits;
  slot.reject(std::visit([](auto value) { return fmt::format("cannot hold {}", value); }, scalar));
}

}  // namespace

Binding bind_arguments(const Kernel& kernel, const RunRequest& request) {
  if (request.calls == 0 || request.calls > RunRequest::max_calls) {
    throw BadRequest(fmt::format("the number of calls must be 1 to {}", RunRequest::max_calls));
  }
  if (request.setup) {
    if (*request.setup >= kernel.entries().size()) throw BadRequest("the setup is no entry");
    check_argument_count(kernel.entries()[*request.setup], 0);
  }
  const std::vector<Slot> slots = slots_of(kernel, request);
  Binding binding;
  std::vector<Room> rooms;
  for (const Slot& slot : slots) {
    if (const auto* buffer = std::get_if<Buffer>(&slot.argument)) {
      rooms.push_back(room_for(slot, *buffer, request.calls));
      binding.buffers.push_back({buffer, slot.index, &slot.entry, {rooms.back().name, {}}});
    }
  }
  const std::vector<jit::Extent> extents =
      place_buffers(rooms, request.stack_bytes, kernel.executable().globals.blocks);

  std::vector<std::uint64_t> words(slots.size());
  for (std::size_t index = 0; index < extents.size(); ++index) {
    binding.buffers[index].region.extent = extents[index];
    words[binding.buffers[index].argument] = jit::pointer_to(extents[index]).bits;
  }
  binding.words.resize(request.steps.size());
  for (const Slot& slot : slots) {
    if (const auto* scalar = std::get_if<Scalar>(&slot.argument)) {
      words[slot.index] = scalar_word(slot, *scalar);
    } else if (const auto* same = std::get_if<SameBuffer>(&slot.argument)) {
      if (same->index >= slot.index || !slots[same->index].parameter.is_buffer) {
        slot.reject(fmt::format("is the same as {}, which is not an earlier buffer", same->index));
      }
      const aie::Pointer start{words[same->index]};
      if (same->offset > jit::object_of(start).end() - start.address()) {
        slot.reject(fmt::format("lies past the end of argument {}", same->index));
      }
      words[slot.index] = start.bits + same->offset;
    }
    binding.words[slot.step].push_back(words[slot.index]);
  }
  return binding;
}

}  // namespace tilesim
