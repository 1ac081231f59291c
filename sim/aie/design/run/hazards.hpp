#pragma once

#include "models/aie/array_run.hpp"
#include "sim/aie/design/lower/sequence.hpp"
#include "sim/report/finding_log.hpp"

// What may have harmed a run without stopping it.
namespace tilesim::design {

/// Raises the findings, and returns the notes.
std::vector<std::string> report_hazards(const Design& design, const Sequence& sequence,
                                        const models::aie::ArrayOutcome& outcome,
                                        report::FindingLog& log);

}  // namespace tilesim::design
