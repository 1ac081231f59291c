#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace tilesim::models::ame {

/// The stretches of a run in which something held. They are added in the order of their starts.
struct Track {
  static constexpr std::size_t max_spans = 1 << 16;

  struct Span {
    std::uint64_t begin, end;
  };

  std::vector<Span> spans;
  bool is_cut = false;  ///< Later spans are not listed.

  void add(std::uint64_t begin, std::uint64_t end) {
    if (!spans.empty() && begin <= spans.back().end) {
      spans.back().end = std::max(spans.back().end, end);
    } else if (spans.size() < max_spans) {
      spans.push_back({begin, end});
    } else {
      is_cut = true;
    }
  }
};

/// When each pipe of the matrix unit was at work.
struct Timeline {
  Track transfers, array, lanes;
};

}  // namespace tilesim::models::ame
