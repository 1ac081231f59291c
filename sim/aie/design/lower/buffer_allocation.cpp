#include "sim/aie/design/lower/buffer_allocation.hpp"

#include <fmt/format.h>

namespace tilesim::design {
namespace {

struct Range {
  std::int64_t begin, end;
};

using Taken = std::map<std::int64_t, std::int64_t>;  // From where to where.

// aiecc turns these down too, but for the globals, which it would put elsewhere.
void check_fixed(std::span<TileBuffer* const> buffers, std::uint32_t stack, const Taken& globals) {
  std::map<std::int64_t, const TileBuffer*> placed;
  for (const TileBuffer* buffer : buffers) {
    if (!buffer->address) continue;
    const Range range{*buffer->address, *buffer->address + buffer->type.bytes()};
    const auto& traits = buffer->tile.traits();
    const auto fail = [&](const std::string& what) {
      exceed(buffer->place, fmt::format("'{}', at {:#x}, {}", buffer->name, range.begin, what));
    };
    if (range.begin < stack) fail(fmt::format("overlaps the {}-byte stack", stack));
    if (buffer->bank && range.begin / (traits.memory_bytes / traits.banks) != *buffer->bank)
      fail(fmt::format("is not in bank {}", *buffer->bank));
    if (buffer->is_aligned && buffer->tile.kind() == TileKind::compute && range.begin % 32 != 0)
      fail("is not at a multiple of 32 bytes, and lacks 'aligned = false'");
    for (const auto& [begin, other] : placed) {
      if (begin < range.end && range.begin < begin + other->type.bytes())
        fail(fmt::format("overlaps '{}'", other->name));
    }
    for (const auto& [begin, end] : globals) {
      if (begin < range.end && range.begin < end)
        fail(fmt::format("overlaps the kernels' globals, which tilesim keeps at {:#x}", begin));
    }
    placed[range.begin] = buffer;
  }
}

// As mlir-aie does it: the largest first, each in the next bank, or else all packed.
bool fit(std::span<TileBuffer* const> buffers, Range free, Taken taken, std::int64_t boundary,
         bool spreads) {
  const auto& traits = buffers.front()->tile.traits();
  const std::int64_t bank_bytes = traits.memory_bytes / traits.banks;
  const auto first_fit = [&](const TileBuffer& buffer,
                             Range within) -> std::optional<std::int64_t> {
    const std::int64_t size = buffer.type.bytes();
    const std::int64_t unit = buffer.is_aligned ? boundary : 4;
    const auto aligned = [&](std::int64_t at) { return (at + unit - 1) / unit * unit; };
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
      return first_fit(*buffer, {bank * bank_bytes, (bank + 1) * bank_bytes});
    };
    std::optional<std::int64_t> start = buffer->address;
    if (start && *start + size > free.end) return false;
    if (!start && buffer->bank) {
      // One that is larger than a bank need only start there.
      const std::int64_t begin = *buffer->bank * bank_bytes;
      start = first_fit(*buffer, {begin, size > bank_bytes ? free.end : begin + bank_bytes});
      if (!start || *start >= begin + bank_bytes) return false;
    }
    for (unsigned tries = 0; !start && spreads && tries < traits.banks; ++tries)
      start = in_bank(next_bank++ % traits.banks);
    if (!start) start = first_fit(*buffer, free);
    if (!start) return false;
    taken[*start] = std::max(taken[*start], *start + size);
    addresses.push_back(*start);
  }
  for (std::size_t at = 0; at < buffers.size(); ++at) buffers[at]->address = addresses[at];
  return true;
}

// What a core's `data_size` reserves beyond its globals.
TileBuffer spare_data(const Design& design, TileId tile, std::uint32_t of_globals) {
  const auto core = design.cores.find(tile);
  const bool has_core = core != design.cores.end();
  const Place& place = has_core ? core->second.op->place : design.op->place;
  const std::uint32_t reserved =
      has_core ? core->second.data_bytes.value_or(of_globals) : of_globals;
  if (reserved < of_globals)
    exceed(place, fmt::format("the kernels' globals need a data_size of {}", of_globals));
  const MemRef bytes{&scalar_type({Term::Kind::word, "i8", place}), {reserved - of_globals}, {1}};
  return {"the rest of data_size", place, tile, bytes};
}

}  // namespace

void allocate_buffers(Design& design,
                      const std::map<TileId, std::span<const jit::Extent>>& globals) {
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
    for (const jit::Extent block :
         globals.contains(tile) ? globals.at(tile) : std::span<const jit::Extent>()) {
      taken[block.begin - jit::data_memory.begin] = block.end() - jit::data_memory.begin;
      of_globals += block.size;
    }
    check_fixed(buffers, stack, taken);
    TileBuffer reserve = spare_data(design, tile, of_globals);
    if (reserve.type.count() != 0) buffers.push_back(&reserve);
    const Range free{stack, size};
    const unsigned boundary = tile.kind() == TileKind::memory
                                  ? 4
                                  : aie::widest_access_bytes(design.topology.device.architecture);
    if ((!design.packed_tiles.contains(tile) && fit(buffers, free, taken, boundary, true)) ||
        fit(buffers, free, taken, boundary, false))
      continue;

    std::string sizes;
    if (stack != 0) sizes += fmt::format("\n{:10}  the stack", stack);
    if (of_globals != 0) sizes += fmt::format("\n{:10}  the kernels' globals", of_globals);
    for (const TileBuffer* buffer : buffers)
      sizes += fmt::format("\n{:10}  {}", buffer->type.bytes(), buffer->name) +
               (buffer->bank ? fmt::format(", in bank {}", *buffer->bank) : "");
    exceed(buffers.front()->place,
           fmt::format("the buffers do not fit in the {} bytes of tile {}:{}", size,
                       to_string(tile), sizes));
  }
}

}  // namespace tilesim::design
