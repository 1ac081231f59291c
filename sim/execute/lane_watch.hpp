#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "sim/execute/site.hpp"
#include "sim/report/finding_log.hpp"
#include "sim/report/profile.hpp"

namespace tilesim::execute {

/// What one core remembers of its arithmetic, for the findings that no single operation can tell.
class LaneWatch {
 public:
  LaneWatch(const std::deque<Site>& sites, report::FindingLog& log)
      : sites_(sites), log_(log), clamped_lanes_(sites.size()) {}

  /// The site's message is compile::text_of_surprise.
  void raise_surprise(const Site& site);

  /// One step of the sum at `address`, which is 0 for a variable. The operands are the sum before
  /// and after, and then as floats what narrowing dropped from each lane, and the lane's size.
  void step_sum(const Site& site, std::uint32_t address, const aie::Operands& operands);

  /// A counter for each site.
  std::uint64_t* clamped_lanes() { return clamped_lanes_.data(); }
  [[nodiscard]] std::vector<Clamps> clamps_by_line() const;

 private:
  struct Sum {
    std::vector<std::uint8_t> latest;
    std::vector<float> drifts_then_peaks;  ///< Of each lane, since the sum began.
  };

  const std::deque<Site>& sites_;
  report::FindingLog& log_;
  std::unordered_map<std::uint32_t, Trap> surprises_;  ///< By site.
  std::unordered_map<std::uint64_t, Sum> sums_;        ///< By site and address.
  std::vector<std::uint64_t> clamped_lanes_;
};

}  // namespace tilesim::execute
