#include "sim/aie/kernel/placement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <ranges>

#include "sim/errors.hpp"

namespace tilesim {
namespace {

using jit::data_memory;
using jit::Extent;
using models::aie::bank_bytes;

constexpr std::uint32_t boundary = 64;

struct Gap {
  std::uint64_t begin, end;
};

enum class Layout { spread, packed };

// What is left of data memory, handed out first fit.
class FreeSpace {
 public:
  FreeSpace(std::vector<Gap> gaps, std::uint32_t guard) : gaps_(std::move(gaps)), guard_(guard) {}

  std::optional<Extent> take(const Room& room, Gap allowed) {
    const std::uint64_t size = room.offset + room.bytes;
    const auto start_in = [&](const Gap& gap) {
      return (std::max(gap.begin, allowed.begin) + boundary - 1) / boundary * boundary;
    };
    const auto gap = std::ranges::find_if(gaps_, [&](const Gap& candidate) {
      return start_in(candidate) + size <= std::min(candidate.end, allowed.end);
    });
    if (gap == gaps_.end()) return std::nullopt;

    const std::uint64_t start = start_in(*gap);
    const Gap before{gap->begin, start - guard_};
    gap->begin = start + size + guard_;
    gaps_.insert(gap, before);
    return Extent{static_cast<std::uint32_t>(start + room.offset),
                  static_cast<std::uint32_t>(room.bytes)};
  }

 private:
  std::vector<Gap> gaps_;
  std::uint32_t guard_;
};

// A buffer may run on from the bank that it names only if it is larger than one.
Gap named_banks(const Room& room) {
  const std::uint64_t begin = data_memory.begin + *room.bank * bank_bytes;
  return {begin, begin + (room.offset + room.bytes + bank_bytes - 1) / bank_bytes * bank_bytes};
}

std::optional<std::vector<Extent>> fit(std::span<const Room> rooms, const std::vector<Gap>& gaps,
                                       Layout layout, std::uint32_t guard) {
  std::vector<std::size_t> order(rooms.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_partition(order,
                                [&](std::size_t index) { return rooms[index].bank.has_value(); });

  FreeSpace space(gaps, guard);
  const Gap free{gaps.front().begin, gaps.back().end};
  std::vector<Extent> extents(rooms.size());
  Gap next_banks = free;
  for (const std::size_t index : order) {
    const Room& room = rooms[index];
    std::optional<Extent> extent = space.take(room, room.bank ? named_banks(room) : next_banks);
    if (!extent && !room.bank) extent = space.take(room, free);
    if (!extent) return std::nullopt;
    extents[index] = *extent;
    if (layout == Layout::spread && !room.bank) {
      next_banks.begin = (extent->end() + bank_bytes - 1) / bank_bytes * bank_bytes;
    }
  }
  return extents;
}

}  // namespace

std::vector<Extent> place_buffers(std::span<const Room> rooms, std::uint32_t stack_bytes,
                                  std::span<const Extent> globals) {
  std::vector<Gap> gaps{{std::uint64_t{data_memory.begin} + stack_bytes, data_memory.end()}};
  std::uint32_t globals_bytes = 0;
  for (const Extent block : globals | std::views::reverse) {
    gaps.back().end = block.begin;
    gaps.push_back({block.end(), data_memory.end()});
    globals_bytes += block.size;
  }
  // Guards and a bank each are luxuries: what fits the device must fit here.
  for (const Layout layout : {Layout::spread, Layout::packed}) {
    for (const std::uint32_t guard : {boundary, 0U}) {
      const auto extents = fit(rooms, gaps, layout, guard);
      if (extents && gaps.front().begin <= gaps.front().end) return *extents;
    }
  }

  std::uint64_t total = std::uint64_t{stack_bytes} + globals_bytes;
  std::string sizes = fmt::format("\n{:10}  the stack", stack_bytes);
  if (globals_bytes != 0) sizes += fmt::format("\n{:10}  the globals", globals_bytes);
  for (const Room& room : rooms) {
    total += room.offset + room.bytes;
    sizes += fmt::format("\n{:10}  {}{}", room.offset + room.bytes, room.name,
                         room.bank ? fmt::format(", in bank {}", *room.bank) : "");
  }
  throw BadRequest(fmt::format(
      "the buffers do not fit in the tile's {} bytes{}; they need {}:{}", data_memory.size,
      total > data_memory.size ? "" : " once aligned and placed in its four banks", total, sizes));
}

}  // namespace tilesim
