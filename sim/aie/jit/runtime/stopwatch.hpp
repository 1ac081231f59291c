#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace tilesim::jit {

/// Times the window of each call: from its first event0() to its last event1(), or else the whole
/// of it. The profile's counters are summed over just those windows.
class Stopwatch {
 public:
  /// More marked intervals than this are timed but not listed.
  static constexpr std::size_t max_intervals = 1 << 20;

  /// A stretch of a call that may never end, as that of a design's core.
  struct Lap {
    std::vector<std::uint64_t> counts, intervals;
  };

  explicit Stopwatch(std::size_t counters) : running_(counters), totals_(counters) {}

  /// The present call's counts, for host code to add to. They never move.
  [[nodiscard]] std::uint64_t* counts() { return running_.data(); }

  void begin_call(std::uint64_t now);
  void event0(std::uint64_t now);
  void event1(std::uint64_t now);
  /// Adds the call's window to the totals, and returns its cycles.
  std::uint64_t count_call(std::uint64_t now);
  /// In place of count_call(): all of the call since the last lap, whatever its events.
  Lap take_lap();

  [[nodiscard]] std::span<const std::uint64_t> totals() const { return totals_; }
  [[nodiscard]] const std::vector<std::uint64_t>& intervals() const { return intervals_; }

 private:
  std::uint64_t call_start_ = 0;
  std::optional<std::uint64_t> first_event0_, open_event0_, last_event1_;
  std::vector<std::uint64_t> running_, at_first_event0_, at_last_event1_, totals_;
  std::vector<std::uint64_t> intervals_;
};

}  // namespace tilesim::jit
