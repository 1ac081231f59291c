#include "sim/aie/kernel/binding.hpp"

#include <utility>

#include <llvm/Support/MathExtras.h>

#include "sim/aie/binary/calling_convention.hpp"
#include "sim/aie/jit/executable.hpp"
#include "sim/aie/kernel/placement.hpp"

namespace tilesim {
namespace {

// A register holds a narrow integer extended by its sign.
std::uint64_t widened(std::uint64_t bits, const Parameter& parameter) {
  const ElementTraits& type = traits(*parameter.type);
  return type.kind == ElementTraits::Kind::signed_integer ? llvm::SignExtend64(bits, 8 * type.bytes)
                                                          : bits;
}

std::vector<std::uint64_t> in_registers(std::span<const Parameter> parameters,
                                        std::span<const std::uint64_t> arguments) {
  using binary::Passed;
  std::vector<Passed> kinds;
  kinds.reserve(parameters.size());
  for (const Parameter& parameter : parameters) {
    kinds.push_back(parameter.is_buffer                 ? Passed::pointer
                    : traits(*parameter.type).bytes > 4 ? Passed::double_word
                                                        : Passed::word);
  }
  const auto [places, stack_words] = binary::place_arguments(Passed::nothing, kinds);
  std::vector<std::uint64_t> words(binary::first_stack_word + stack_words);
  std::fill_n(&words[binary::first_scalar_word], binary::scalar_arguments, binary::no_argument);
  words[binary::stack_count_word] = stack_words;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    if (parameters[index].is_buffer) {
      words[places[index].front()] = arguments[index];
      continue;
    }
    std::uint64_t bits = widened(arguments[index], parameters[index]);
    for (const unsigned place : places[index])
      words[place] = std::exchange(bits, bits >> 32) & UINT32_MAX;
  }
  return words;
}

}  // namespace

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

  std::vector<std::vector<Parameter>> parameters(words.size());
  for (const Slot& slot : composition.slots()) {
    const auto [owner, offset] = composition.resolve(slot);
    words[slot.step].push_back(slot.parameter.is_buffer
                                   ? jit::pointer_to(buffers.at(owner.index).extent).bits + offset
                                   : slot.bits());
    parameters[slot.step].push_back(slot.parameter);
  }
  for (std::size_t step = 0; step < words.size(); ++step) {
    if (kernel.entries()[request.steps[step].entry].is_machine_code)
      words[step] = in_registers(parameters[step], words[step]);
  }
}

}  // namespace tilesim
