#include "sim/aie/design/run/machine_programs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tilesim::design {
namespace {

std::string bytes_in(std::span<const std::uint8_t> memory) {
  const std::span used = binary::CoreImage::used_part(memory);
  return {used.begin(), used.end()};
}

}  // namespace

const binary::CoreImage& MachinePrograms::add(std::span<const std::uint8_t> memory,
                                              binary::CoreImage image, std::string_view contents) {
  const std::scoped_lock lock(mutex_);
  return programs_.try_emplace(bytes_in(memory), std::move(image), std::string(contents))
      .first->second.image;
}

MachinePrograms::Program& MachinePrograms::find(std::span<const std::uint8_t> memory) {
  const std::string bytes = bytes_in(memory);
  if (const auto known = programs_.find(bytes); known != programs_.end()) return known->second;
  return programs_
      .try_emplace(bytes, binary::CoreImage(file, target, memory.first(bytes.size()), table_words),
                   fmt::format("{} {} {}", name(target), table_words, bytes))
      .first->second;
}

const binary::CoreImage& MachinePrograms::image_in(std::span<const std::uint8_t> memory) {
  const std::scoped_lock lock(mutex_);
  return find(memory).image;
}

std::shared_ptr<const jit::Executable> MachinePrograms::executable_in(
    std::span<const std::uint8_t> memory) {
  const std::scoped_lock lock(mutex_);
  auto& [image, key, executable] = find(memory);
  if (executable == nullptr) {
    executable = std::make_shared<jit::Executable>(
        jit::image_of_core(image.object, binary::CoreImage::entry, key, is_traced),
        Tiering::adaptive, jit::Home::array);
  }
  return executable;
}

}  // namespace tilesim::design
