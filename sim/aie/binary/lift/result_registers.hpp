#pragma once

#include "sim/aie/binary/lift/core_builder.hpp"

namespace tilesim::binary {

/// A function that returns a number takes its scalars from r1 on, or from r2, and no symbol says
/// so. It shows by leaving r0 unread and reading past the scalars that it was given. For a call of
/// `entry`, whose registers have been promoted, this emits the moves that make room for its result.
void skip_result_registers(CoreBuilder& ir, Value* start, std::uint32_t entry,
                           const llvm::Function& lifted);

}  // namespace tilesim::binary
