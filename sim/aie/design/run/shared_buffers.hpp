#pragma once

#include "models/aie/races.hpp"
#include "sim/aie/design/lower/core/source.hpp"
#include "sim/aie/design/lower/sequence.hpp"
#include "sim/report/finding_log.hpp"

// Buffers that a design declares itself, and shares under locks of its own or under none.
namespace tilesim::design {

/// Has the array watch those that several cores, channels or the sequence use. One that a core
/// shares with a single descriptor under two locks has a cheaper guard.
void watch_shared_buffers(Design& design, const CoreSource& cores, const Sequence& sequence);

void report_races(const Design& design, const Sequence& sequence,
                  std::span<const models::aie::Race> races, report::FindingLog& log);

}  // namespace tilesim::design
