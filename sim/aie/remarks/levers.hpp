#pragma once

#include <vector>

#include "sim/aie/remarks/loop_signs.hpp"
#include "sim/aie/schedule/plan.hpp"
#include "sim/remarks/remarks.hpp"

namespace tilesim::remarks {

/// What the diagnosis table of mlir-aie's kernel optimisation guide gives for a loop.
std::vector<Lever> levers_for(const LoopRemarks& loop, const schedule::LoopCode& code,
                              const LoopSigns& signs, aie::Architecture target);

}  // namespace tilesim::remarks
