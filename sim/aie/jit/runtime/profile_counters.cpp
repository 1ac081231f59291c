#include "sim/aie/jit/runtime/profile_counters.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

namespace tilesim::jit {
namespace {

// The first `earlier` loops of the profile may have this one, from before its core was reset.
void add_loop(const LoopReport& loop, const CyclesByCause& cycles, std::size_t earlier,
              Profile& profile) {
  const auto identity = [](const LoopReport& one) {
    return std::tie(one.function, one.block, one.place.file, one.place.line, one.ii);
  };
  for (Profile::Loop& known : std::span(profile.loops).first(earlier)) {
    if (identity(known.schedule) != identity(loop)) continue;
    for (const auto& [cause, name] : named_causes) known.cycles[cause] += cycles[cause];
    return;
  }
  profile.loops.push_back({loop, cycles});
}

}  // namespace

std::size_t ProfileCounters::add_loops(std::span<const LoopReport> loops) {
  loops_.insert(loops_.end(), loops.begin(), loops.end());
  return loops_.size() - loops.size();
}

std::size_t ProfileCounters::add_counter(std::vector<schedule::Share> shares,
                                         std::uint32_t multiplies) {
  multiplies_.push_back(multiplies);
  counters_.push_back(std::move(shares));
  return counters_.size() - 1;
}

Profile ProfileCounters::profile(std::span<const std::uint64_t> counts,
                                 const Profile& others) const {
  Profile profile{others.cycles, others.loops, others.outside_loops, {}};
  std::map<std::size_t, CyclesByCause> loops;
  std::map<std::pair<std::string_view, unsigned>, Profile::Line> lines;
  for (const Profile::Line& line : others.lines) lines[{line.place.file, line.place.line}] = line;
  for (std::size_t counter = 0; counter < counters_.size(); ++counter) {
    if (counts[counter] == 0) continue;
    for (const schedule::Share& share : counters_[counter]) {
      const std::uint64_t cycles = counts[counter] * share.cycles;
      if (cycles == 0) continue;
      profile.cycles[share.cause] += cycles;
      (share.loop ? loops[*share.loop] : profile.outside_loops)[share.cause] += cycles;
      const auto [line, is_new] = lines.try_emplace({share.place.file, share.place.line});
      if (is_new) line->second.place = share.place;
      line->second.cycles[share.cause] += cycles;
    }
  }
  for (const auto& [index, cycles] : loops)
    add_loop(loops_[index], cycles, others.loops.size(), profile);
  for (auto& [key, line] : lines) profile.lines.emplace_back(std::move(line)).place.column = 0;
  const auto heat = [](const auto& part) { return part.cycles.total(); };
  std::ranges::stable_sort(profile.loops, std::greater(), heat);
  std::ranges::stable_sort(profile.lines, std::greater(), heat);
  return profile;
}

std::uint64_t ProfileCounters::multiplies(std::span<const std::uint64_t> counts) const {
  return std::transform_reduce(counts.begin(), counts.end(), multiplies_.begin(), std::uint64_t{0});
}

// A stall has a counter of its own.
std::uint64_t ProfileCounters::stalls(std::span<const std::uint64_t> counts) const {
  std::uint64_t sum = 0;
  for (std::size_t counter = 0; counter < counters_.size(); ++counter) {
    const auto& shares = counters_[counter];
    if (!shares.empty() && shares.front().cause == Cause::bank) sum += counts[counter];
  }
  return sum;
}

}  // namespace tilesim::jit
