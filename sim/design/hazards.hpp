#pragma once

#include "sim/design/sequence.hpp"
#include "sim/report/finding_log.hpp"

// What may have harmed a run without stopping it.
namespace tilesim::design {

/// Whether one of its descriptors reaches past the end of a tile's buffer.
bool overruns(const Design& design, const Chain& chain);

/// Raises the findings, and returns the notes.
std::vector<std::string> report_hazards(const Design& design, const Sequence& sequence,
                                        const models::aie::ArrayOutcome& outcome,
                                        report::FindingLog& log);

}  // namespace tilesim::design
