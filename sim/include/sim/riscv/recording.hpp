#pragma once

#include <unordered_map>

#include "models/ame/timeline.hpp"

namespace tilesim {

/// Where and when one run's cycles went.
struct RiscvRecording {
  /// The hart is followed step by step, which is slow, so only this far.
  static constexpr std::uint64_t max_steps = 10'000'000;

  models::ame::Timeline unit;
  models::ame::Track scalar_work;  ///< Waits of more than a few cycles are its gaps.
  /// An instruction is charged with the cycles since the one before it retired.
  std::unordered_map<std::uint64_t, std::uint64_t> cycles_by_address;
  std::uint64_t steps = 0, cycles = 0;

  /// The instruction at `pc` retired in that cycle. Returns whether to report more.
  bool step(std::uint64_t pc, std::uint64_t cycle) {
    constexpr std::uint64_t short_wait = 8;
    if (steps == max_steps) return false;
    const std::uint64_t took = cycle + 1 - cycles;
    cycles_by_address[pc] += took;
    scalar_work.add(took <= short_wait ? cycles : cycle, cycle + 1);
    cycles = cycle + 1;
    ++steps;
    return true;
  }
};

}  // namespace tilesim
