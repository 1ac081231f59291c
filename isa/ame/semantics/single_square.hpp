// What permutations and scatters ask of their operands.
#pragma once

#include "isa/ame/execution.hpp"

namespace tilesim::ame::semantics {

inline void support_unpacked(const Execution& e) {
  Execution::support(e.squares() == 1, "the instruction takes no packed datatype");
}

inline void support_integer_indices(const Execution& e) {
  Execution::support(e.type(rs2).is_integer(), "the indices are not integers");
}

/// Calls `visit(line, position)` for each element, with positions ascending within a line.
template <class Visit>
void for_each_place(const Execution& e, Visit visit) {
  for (unsigned line = 0; line < e.config.tile; ++line)
    for (unsigned position = 0; position < e.config.tile; ++position) visit(line, position);
}

}  // namespace tilesim::ame::semantics
