#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/aie/schedule/plan.hpp"
#include "sim/run/profile.hpp"

namespace tilesim::jit {

/// What each of a run's counters stands for. Host code only counts; this turns counts into cycles.
class ProfileCounters {
 public:
  /// Registers the loops, and returns the first one's index. A Share refers to a loop by its index.
  std::size_t add_loops(std::span<const LoopReport> loops);
  /// Returns a new counter. Each count adds the cycles in `shares` to their loops, lines and
  /// causes, and stands for that many vector multiplies.
  std::size_t add_counter(std::vector<schedule::Share> shares, std::uint32_t multiplies = 0);

  [[nodiscard]] std::size_t counter_count() const { return counters_.size(); }
  /// `others` is what the core has run before, and is added in.
  [[nodiscard]] Profile profile(std::span<const std::uint64_t> counts,
                                const Profile& others = {}) const;
  [[nodiscard]] std::uint64_t multiplies(std::span<const std::uint64_t> counts) const;
  [[nodiscard]] std::uint64_t stalls(std::span<const std::uint64_t> counts) const;

  void serialize(auto& archive) { archive(loops_, counters_, multiplies_); }

 private:
  std::vector<LoopReport> loops_;
  std::vector<std::vector<schedule::Share>> counters_;
  std::vector<std::uint32_t> multiplies_;  // For each counter.
};

}  // namespace tilesim::jit
