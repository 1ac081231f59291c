#include "sim/execute/lane_watch.hpp"

#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <mutex>
#include <set>

#include "sim/report/arithmetic_traps.hpp"

namespace tilesim::execute {
namespace {

// Eight to four units of a bfloat16's last place. A short sum never drifts so far.
constexpr float most_drift = 1.0F / 32;

// A finding only points to its advice, and may outlive the kernel whose header gave it.
std::string_view lasting(std::string_view text) {
  static std::mutex mutex;
  static std::set<std::string, std::less<>> texts;
  const std::scoped_lock lock(mutex);
  return *texts.emplace(text).first;
}

}  // namespace

void LaneWatch::raise_surprise(const Site& site) {
  const auto [id, rest] = llvm::StringRef(site.message).split('\n');
  const auto [message, advice] = rest.split('\n');
  const auto [known, is_new] = surprises_.try_emplace(site.number);
  if (is_new) {
    known->second = **std::ranges::find(trap::surprises, std::string_view(id), &Trap::id);
    known->second.advice = lasting(advice);
  }
  log_.raise(known->second, site.place, [&] { return message.str(); }, &site);
}

void LaneWatch::step_sum(const Site& site, std::uint32_t address, const aie::Operands& operands) {
  using Floats = std::array<float, aie::Register::capacity / sizeof(float)>;
  const std::size_t bytes = site.bytes, lanes = site.result.size / sizeof(float);
  Sum& sum = sums_[std::uint64_t{site.number} << 32 | address];
  // A step that does not start where the last one ended belongs to a new sum.
  if (!std::ranges::equal(sum.latest, std::span(operands[0].bytes).first(bytes)))
    sum.drifts_then_peaks.assign(2 * lanes, 0);
  sum.latest.assign(operands[1].bytes.begin(), operands[1].bytes.begin() + bytes);

  const auto dropped = operands[2].get<Floats>(0), sizes = operands[3].get<Floats>(0);
  float* drifts = sum.drifts_then_peaks.data();
  float* peaks = drifts + lanes;
  unsigned strays = 0;
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    drifts[lane] += dropped[lane];
    // Against its peak, so that a sum is not blamed for passing through zero.
    peaks[lane] = std::max(peaks[lane], sizes[lane]);
    strays += std::abs(drifts[lane]) > most_drift * peaks[lane] + FLT_MIN;
  }
  if (strays == 0) return;
  log_.raise(trap::stalled_sum, site.place, [] {
    return "a running sum is kept in bfloat16, and rounding has lost over 3% of it";
  });
}

std::vector<Clamps> LaneWatch::clamps_by_line() const {
  std::map<std::pair<std::string_view, unsigned>, std::uint64_t> lines;
  for (const Site& site : sites_) {
    if (site.counts_clamps && clamped_lanes_[site.number] != 0)
      lines[{site.place.file, site.place.line}] += clamped_lanes_[site.number];
  }
  std::vector<Clamps> clamps;
  clamps.reserve(lines.size());
  for (const auto& [line, lanes] : lines)
    clamps.push_back({{std::string(line.first), line.second}, lanes});
  std::ranges::stable_sort(clamps, std::greater(), &Clamps::lanes);
  return clamps;
}

}  // namespace tilesim::execute
