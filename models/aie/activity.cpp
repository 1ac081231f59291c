#include "models/aie/activity.hpp"

#include <algorithm>
#include <numeric>

namespace tilesim::models::aie {

void Activity::restart(std::uint64_t now, bool with_spans) {
  records_spans = with_spans;
  since = now;
  cycles = {};
  spans.clear();
  words = 0;
}

Activity Activity::between(std::uint64_t begin, std::uint64_t end) const {
  Activity part = *this;
  part.enter(state, end);
  std::uint64_t ahead = part.since - end;
  for (const State booked : {State::busy, State::stream}) {
    const std::uint64_t cut = std::min(ahead, part[booked]);
    part.cycles[static_cast<unsigned>(booked)] -= cut;
    ahead -= cut;
  }
  std::erase_if(part.spans, [&](const Span& span) { return span.begin >= end; });
  for (Span& span : part.spans)
    span = {span.state, span.begin - begin, std::min(span.end, end) - begin};
  return part;
}

void Activity::append(const Activity& later, std::uint64_t offset) {
  for (std::size_t index = 0; index < cycles.size(); ++index) cycles[index] += later.cycles[index];
  words += later.words;
  for (const auto& [spent, begin, end] : later.spans) {
    if (spans.size() < max_spans) spans.push_back({spent, offset + begin, offset + end});
  }
}

void Activity::idle_until(std::uint64_t total) {
  cycles[static_cast<unsigned>(State::idle)] += total - std::reduce(cycles.begin(), cycles.end());
}

}  // namespace tilesim::models::aie
