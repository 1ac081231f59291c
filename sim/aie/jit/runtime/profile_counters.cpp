#include "sim/aie/jit/runtime/profile_counters.hpp"

#include <algorithm>
#include <map>

namespace tilesim::jit {

std::size_t ProfileCounters::add_loops(std::span<const LoopReport> loops) {
  loops_.insert(loops_.end(), loops.begin(), loops.end());
  return loops_.size() - loops.size();
}

std::size_t ProfileCounters::add_counter(std::vector<schedule::Share> shares) {
  counters_.push_back(std::move(shares));
  return counters_.size() - 1;
}

Profile ProfileCounters::profile(std::span<const std::uint64_t> counts) const {
  Profile profile;
  std::map<std::size_t, CyclesByCause> loops;
  std::map<std::pair<std::string_view, unsigned>, CyclesByCause> lines;
  for (std::size_t counter = 0; counter < counters_.size(); ++counter) {
    for (const schedule::Share& share : counters_[counter]) {
      const std::uint64_t cycles = counts[counter] * share.cycles;
      if (cycles == 0) continue;
      profile.cycles[share.cause] += cycles;
      (share.loop ? loops[*share.loop] : profile.outside_loops)[share.cause] += cycles;
      lines[{share.place.file, share.place.line}][share.cause] += cycles;
    }
  }
  for (const auto& [index, cycles] : loops) profile.loops.push_back({loops_[index], cycles});
  for (const auto& [line, cycles] : lines) {
    profile.lines.push_back({{std::string(line.first), line.second}, cycles});
  }
  const auto heat = [](const auto& part) { return part.cycles.total(); };
  std::ranges::stable_sort(profile.loops, std::greater(), heat);
  std::ranges::stable_sort(profile.lines, std::greater(), heat);
  return profile;
}

}  // namespace tilesim::jit
