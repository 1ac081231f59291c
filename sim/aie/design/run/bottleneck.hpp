#pragma once

#include "models/aie/dependence_graph.hpp"
#include "sim/aie/design/run/dispatch_record.hpp"
#include "sim/design/bottleneck.hpp"

namespace tilesim::design {

/// Of a dispatch that has finished.
Bottleneck find_bottleneck(const DispatchRecord& record, const models::aie::DependenceGraph& graph);

}  // namespace tilesim::design
