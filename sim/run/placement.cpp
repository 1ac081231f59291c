#include "sim/run/placement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "sim/errors.hpp"

namespace tilesim {
namespace {

using execute::data_memory;
using execute::Extent;

constexpr std::uint32_t boundary = 64;

struct Gap {
  std::uint64_t begin, end;
};

// First fit, with those that name a bank going first. A buffer may run on into the next bank only
// if it is larger than one.
std::optional<std::vector<Extent>> fit(std::span<const Room> rooms, Gap free, std::uint32_t guard) {
  std::vector<std::size_t> order(rooms.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_partition(order,
                                [&](std::size_t index) { return rooms[index].bank.has_value(); });

  std::vector<Gap> gaps{free};
  std::vector<Extent> extents(rooms.size());
  for (const std::size_t index : order) {
    const Room& room = rooms[index];
    const std::uint64_t size = room.offset + room.bytes;
    Gap allowed = free;
    if (room.bank) {
      const std::uint64_t banks = (size + models::aie::bank_bytes - 1) / models::aie::bank_bytes;
      allowed.begin = data_memory.begin + *room.bank * models::aie::bank_bytes;
      allowed.end = allowed.begin + banks * models::aie::bank_bytes;
    }
    const auto start_in = [&](const Gap& gap) {
      return (std::max(gap.begin, allowed.begin) + boundary - 1) / boundary * boundary;
    };
    const auto gap = std::ranges::find_if(gaps, [&](const Gap& candidate) {
      return start_in(candidate) + size <= std::min(candidate.end, allowed.end);
    });
    if (gap == gaps.end()) return std::nullopt;

    const std::uint64_t start = start_in(*gap);
    extents[index] = {static_cast<std::uint32_t>(start + room.offset),
                      static_cast<std::uint32_t>(room.bytes)};
    const Gap before{gap->begin, start - guard};
    gap->begin = start + size + guard;
    gaps.insert(gap, before);
  }
  return extents;
}

}  // namespace

std::vector<Extent> place_buffers(std::span<const Room> rooms, std::uint32_t stack_bytes,
                                  std::uint32_t globals_bytes) {
  const Gap free{std::uint64_t{data_memory.begin} + stack_bytes, data_memory.end() - globals_bytes};
  // Guards are a luxury: what fits the device must fit here.
  for (const std::uint32_t guard : {boundary, 0U}) {
    const auto extents = fit(rooms, free, guard);
    if (extents && free.begin <= free.end) return *extents;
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
