#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace tilesim::models::ame {

/// The cycles for which a shared resource is booked. Bookings need not come in the order of their
/// times, since the matrix unit books for instructions that it will start later.
class ReservationTable {
 public:
  /// Takes the first `cycles` free cycles from `start` on. Returns the cycle after the last.
  std::uint64_t book(std::uint64_t start, std::uint64_t cycles) {
    const auto first = std::ranges::lower_bound(booked_, start, {}, &Interval::end);
    Interval merged{start, start + cycles};
    auto next = first;
    for (; next != booked_.end() && next->start < merged.end; ++next) {
      merged.end += next->end - std::max(next->start, start);
      merged.start = std::min(merged.start, next->start);
    }
    booked_.insert(booked_.erase(first, next), merged);
    return merged.end;
  }

  /// No booking will start before `cycle`.
  void forget_before(std::uint64_t cycle) {
    if (booked_.empty() || booked_.front().end >= cycle) return;
    booked_.erase(booked_.begin(), std::ranges::lower_bound(booked_, cycle, {}, &Interval::end));
  }

 private:
  struct Interval {
    std::uint64_t start, end;
  };

  std::vector<Interval> booked_;  // In order, and apart.
};

}  // namespace tilesim::models::ame
