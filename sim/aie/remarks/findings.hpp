#pragma once

#include <span>

#include "sim/aie/remarks/calls.hpp"
#include "sim/remarks/remarks.hpp"
#include "sim/report/finding_log.hpp"

namespace tilesim::remarks {

void note_findings(const BuildRemarks& build, std::span<const compile::ChessHint> hints,
                   std::span<const RoutineCall> calls, report::FindingLog& log);

/// The loops whose trip count is a constant that their pragma rules out.
void note_broken_promises(llvm::Module& module, report::FindingLog& log);

}  // namespace tilesim::remarks
