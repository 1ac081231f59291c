#include "sim/aie/design/shipped/register_image.hpp"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <utility>

namespace tilesim::design {

using namespace models::aie;

std::optional<Task> RegisterImage::apply(const Command& command) {
  if (!command.writes()) return std::nullopt;
  std::uint32_t& word = words[command.address];
  word = (word & ~command.mask) | (command.value & command.mask);
  if (register_at(command.address).kind != Register::Kind::queue) return std::nullopt;
  return Task::from_word(std::exchange(word, 0), tile_at(command.address).kind());
}

std::uint32_t RegisterImage::operator[](std::uint32_t address) const {
  const auto found = words.find(address);
  return found == words.end() ? 0 : found->second;
}

RegisterImage::Chain RegisterImage::chain_from(TileId tile, unsigned first) const {
  Chain chain;
  for (unsigned id = first; id < tile.traits().descriptors;) {
    const auto seen =
        std::ranges::find(chain.descriptors, id, &std::pair<unsigned, Descriptor>::first);
    if (seen != chain.descriptors.end()) {
      chain.loops_to = seen - chain.descriptors.begin();
      break;
    }
    DescriptorWords fields{};
    for (unsigned index = 0; index < fields.size(); ++index)
      fields[index] = (*this)[descriptor_address(tile, id) + 4 * index];
    const Descriptor descriptor = decode(fields, tile.kind());
    if (descriptor.valid_bd == 0) break;
    chain.descriptors.emplace_back(id, descriptor);
    if (descriptor.use_next_bd == 0) break;
    id = descriptor.next_bd;
  }
  return chain;
}

std::uint64_t reach_of(const Descriptor& descriptor, TileKind kind, unsigned runs) {
  if (descriptor.buffer_length == 0) return 0;
  const std::pair<std::uint64_t, std::uint64_t> dimensions[] = {
      {descriptor.d0_size, descriptor.d0_stride},
      {descriptor.d1_size, descriptor.d1_stride},
      {kind == TileKind::memory ? descriptor.d2_size : 0, descriptor.d2_stride},
      {0, descriptor.d3_stride}};
  std::uint64_t last = 0, left = descriptor.buffer_length;
  for (const auto& [size, stride] : dimensions) {
    const std::uint64_t steps = size == 0 ? left : std::min(size, left);
    last += (steps - 1) * (stride + 1);
    left = llvm::divideCeil(left, steps);
  }
  const std::uint64_t iterations = std::min(runs, descriptor.iteration_size + 1);
  return last + 1 + (iterations - 1) * (descriptor.iteration_stride + 1);
}

}  // namespace tilesim::design
