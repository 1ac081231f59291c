#include "sim/design/buffer_allocation.hpp"

#include <fmt/format.h>

namespace tilesim::design {
namespace {

struct Range {
  std::int64_t begin, end;
};

using Taken = std::map<std::int64_t, std::int64_t>;  // From where to where.

// As mlir-aie does it: the largest first, each in the next bank, or else all packed.
bool fit(std::span<TileBuffer* const> buffers, Range free, Taken taken, std::int64_t boundary,
         bool spreads) {
  const auto& traits = buffers.front()->tile.traits();
  const std::int64_t bank_bytes = traits.memory_bytes / traits.banks;
  const auto first_fit = [&](std::int64_t size, Range within) -> std::optional<std::int64_t> {
    const auto aligned = [&](std::int64_t at) { return (at + boundary - 1) / boundary * boundary; };
    std::int64_t start = aligned(std::max(within.begin, free.begin));
    for (const auto& [begin, end] : taken) {
      if (begin < start + size && start < end) start = aligned(end);
    }
    return start + size <= std::min(within.end, free.end) ? std::optional(start) : std::nullopt;
  };

  std::vector<std::int64_t> addresses;
  unsigned next_bank = 0;
  for (const TileBuffer* buffer : buffers) {
    const std::int64_t size = buffer->type.bytes();
    const auto in_bank = [&](unsigned bank) {
      return first_fit(size, {bank * bank_bytes, (bank + 1) * bank_bytes});
    };
    std::optional<std::int64_t> start = buffer->address;
    if (start && *start + size > free.end) return false;
    if (!start && buffer->bank) start = in_bank(*buffer->bank);
    for (unsigned tries = 0; !start && spreads && tries < traits.banks; ++tries)
      start = in_bank(next_bank++ % traits.banks);
    if (!start) start = first_fit(size, free);
    if (!start) return false;
    taken[*start] = std::max(taken[*start], *start + size);
    addresses.push_back(*start);
  }
  for (std::size_t at = 0; at < buffers.size(); ++at) buffers[at]->address = addresses[at];
  return true;
}

}  // namespace

void allocate_buffers(Design& design,
                      const std::map<TileId, std::span<const execute::Extent>>& globals) {
  std::map<TileId, std::vector<TileBuffer*>> by_tile;
  for (TileBuffer& buffer : design.buffers) by_tile[buffer.tile].push_back(&buffer);
  for (auto& [tile, buffers] : by_tile) {
    std::ranges::stable_sort(buffers, std::greater(), [](const TileBuffer* buffer) {
      return std::tuple(buffer->address.has_value(), buffer->bank.has_value(),
                        buffer->type.bytes());
    });
    const std::uint32_t size = tile.traits().memory_bytes;
    const std::uint32_t stack = design.cores.contains(tile) ? design.cores.at(tile).stack_bytes : 0;
    Taken taken;
    std::uint32_t of_globals = 0;
    for (const execute::Extent block :
         globals.contains(tile) ? globals.at(tile) : std::span<const execute::Extent>()) {
      taken[block.begin - execute::data_memory.begin] = block.end() - execute::data_memory.begin;
      of_globals += block.size;
    }
    const Range free{stack, size};
    const unsigned boundary = tile.kind() == TileKind::memory
                                  ? 4
                                  : aie::widest_access_bytes(design.topology.device.architecture);
    if (fit(buffers, free, taken, boundary, true) || fit(buffers, free, taken, boundary, false))
      continue;

    std::string sizes;
    if (stack != 0) sizes += fmt::format("\n{:10}  the stack", stack);
    if (of_globals != 0) sizes += fmt::format("\n{:10}  the kernels' globals", of_globals);
    for (const TileBuffer* buffer : buffers)
      sizes += fmt::format("\n{:10}  {}", buffer->type.bytes(), buffer->name);
    exceed(buffers.front()->place,
           fmt::format("the buffers do not fit in the {} bytes of tile {}:{}", size,
                       to_string(tile), sizes));
  }
}

}  // namespace tilesim::design
