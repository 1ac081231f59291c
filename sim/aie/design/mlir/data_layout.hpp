#pragma once

#include "sim/aie/design/mlir/syntax.hpp"

namespace tilesim::design {

/// An `index` has 64 bits, unless the `dlti.dl_spec` of a module or a device gives it 32. This
/// then rewrites it as `i32` in all but the runtime sequences, which no core runs.
void apply_data_layouts(std::span<Op> file);

}  // namespace tilesim::design
