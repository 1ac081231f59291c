#pragma once

#include <functional>

#include "sim/aie/design/mlir/syntax.hpp"

namespace tilesim::design {

/// Visits each operation, and then those of its regions. It marks nothing as read.
inline void walk(std::span<const Op> ops, const std::function<void(const Op&)>& visit) {
  for (const Op& op : ops) {
    visit(op);
    for (const Term& part : op.parts) walk(part.ops, visit);
  }
}

}  // namespace tilesim::design
