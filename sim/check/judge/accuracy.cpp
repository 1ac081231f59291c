#include "sim/check/judge/accuracy.hpp"

#include <algorithm>
#include <cmath>

namespace tilesim::check {

ErrorStats error_stats(std::span<const Value> got, std::span<const Value> reference,
                       ElementType type) {
  ErrorStats stats;
  stats.n = got.size();
  std::pair<std::uint64_t, double> worst;  // Whole steps first, and then the exact error.
  Value total_steps = 0;
  std::uint64_t measured = 0, exact = 0;
  for (std::size_t index = 0; index < got.size(); ++index) {
    const Value a = got[index], rounded = round_to(reference[index], type);
    const Value b = is_floating(type) ? reference[index] : rounded;
    if (std::isnan(a) || std::isnan(b)) {
      stats.nan_mismatch += std::isnan(a) != std::isnan(b);
      continue;
    }
    const std::uint64_t steps = ulp_distance(a, rounded, type);
    const double error = std::isinf(a) && steps == 0 ? 0 : std::abs(a - b);
    const double relative = error == 0 ? 0 : error / std::abs(b);
    const double in_ulps = error == 0 || std::isinf(b) ? 0 : error / ulp_size(b, type);

    ++(steps == 0 ? exact : stats.ulp_histogram[steps]);
    ++measured;
    total_steps += steps;
    stats.not_correctly_rounded += steps != 0;
    stats.max_ulp_error = std::max(stats.max_ulp_error, in_ulps);
    if (error > stats.max_abs) {
      stats.max_abs = error;
      stats.max_abs_index = index;
    }
    if (relative > stats.max_rel) {
      stats.max_rel = relative;
      stats.max_rel_index = index;
    }
    if (std::pair(steps, in_ulps) >= worst) {
      worst = {steps, in_ulps};
      stats.worst_index = index;
      stats.worst_got = a;
      stats.worst_ref = b;
    }
  }
  if (exact != 0) stats.ulp_histogram[0] = exact;
  stats.max_ulp = worst.first;
  stats.mean_ulp = measured == 0 ? 0 : total_steps / measured;
  stats.not_correctly_rounded += stats.nan_mismatch;
  return stats;
}

}  // namespace tilesim::check
