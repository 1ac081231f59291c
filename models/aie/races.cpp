#include "models/aie/races.hpp"

namespace tilesim::models::aie {

void RaceDetector::watch(const MemoryRange& range) {
  std::vector<Range>& ranges = ranges_[range.tile];
  if (std::ranges::count(ranges, range.address, &Range::begin) == 0)
    ranges.push_back({range.address, range.address + range.bytes});
}

std::uint32_t RaceDetector::unwatched_from(TileId tile, std::uint32_t address,
                                           std::uint32_t size) const {
  std::uint32_t end = size;
  if (const auto found = ranges_.find(tile); found != ranges_.end()) {
    for (const Range& range : found->second) {
      if (range.end > address) end = std::min(end, std::max(range.begin, address));
    }
  }
  return end - address;
}

RaceDetector::Stamp RaceDetector::stamp(const Access& access, Causality& causality) {
  if (!causality.actor) {
    causality.actor = actors_.size();
    actors_.push_back(access.by);
    causality.known.resize(actors_.size());
    causality.known.back() = 1;
  }
  return {access.origin, causality.known[*causality.actor], *causality.actor};
}

void RaceDetector::check(TileId tile, std::uint32_t address, std::size_t bytes,
                         const Access& access, Causality& causality) {
  const auto found = ranges_.find(tile);
  if (found == ranges_.end()) return;
  // Only cores touch less than a word.
  const unsigned shift = tile.kind() == TileKind::compute ? 0 : 2;
  for (Range& range : found->second) {
    const std::uint32_t begin = std::max(address, range.begin);
    const auto end = static_cast<std::uint32_t>(std::min<std::size_t>(address + bytes, range.end));
    if (begin >= end) continue;
    range.cells.resize(((range.end - range.begin - 1) >> shift) + 1);
    const Stamp now = stamp(access, causality);
    const VectorClock& known = causality.known;
    for (std::uint32_t at = begin; at < end; at += 1U << shift) {
      const auto compare = [&](const Stamp& past, bool wrote) {
        const bool is_over = past.step <= (past.actor < known.size() ? known[past.actor] : 0);
        if (is_over || !range.raced.insert(std::minmax(past.actor, now.actor)).second) return;
        races_.push_back({tile, at, {actors_[past.actor], wrote, past.origin}, access});
      };
      Cell& cell = range.cells[(at - range.begin) >> shift];
      compare(cell.write, true);
      if (access.writes) compare(cell.read, false);
      (access.writes ? cell.write : cell.read) = now;
    }
  }
}

}  // namespace tilesim::models::aie
