#include "sim/aie/jit/runtime/stopwatch.hpp"

#include <algorithm>
#include <utility>

namespace tilesim::jit {

void Stopwatch::begin_call(std::uint64_t now) {
  call_start_ = now;
  first_event0_ = open_event0_ = last_event1_ = std::nullopt;
  std::ranges::fill(running_, 0);
}

void Stopwatch::event0(std::uint64_t now) {
  // As in mlir-aie's summary of a trace, an event0() within an interval starts no other.
  if (!open_event0_) open_event0_ = now;
  if (first_event0_) return;
  first_event0_ = now;
  at_first_event0_ = running_;
}

void Stopwatch::event1(std::uint64_t now) {
  if (!first_event0_) return;
  last_event1_ = now;
  at_last_event1_ = running_;
  if (open_event0_ && intervals_.size() < max_intervals) intervals_.push_back(now - *open_event0_);
  open_event0_.reset();
}

std::uint64_t Stopwatch::count_call(std::uint64_t now) {
  if (!last_event1_) {
    std::ranges::transform(totals_, running_, totals_.begin(), std::plus());
    return now - call_start_;
  }
  for (std::size_t counter = 0; counter < totals_.size(); ++counter) {
    totals_[counter] += at_last_event1_[counter] - at_first_event0_[counter];
  }
  return *last_event1_ - *first_event0_;
}

Stopwatch::Lap Stopwatch::take_lap() {
  Lap lap{running_, std::exchange(intervals_, {})};
  std::ranges::fill(running_, 0);
  return lap;
}

}  // namespace tilesim::jit
