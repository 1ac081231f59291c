#pragma once

#include <optional>
#include <string>

#include "sim/remarks/remarks.hpp"

namespace tilesim::remarks {

/// A loop in its steady state: a row for each bundle, and a column for each slot.
std::string schedule_table(const LoopReport& loop);

/// Of the loops that start at a line, or else have code from it. With no line, of every innermost
/// loop. Throws BadRequest if there is none at the line.
std::string schedule_tables(const Remarks& found, std::optional<unsigned> line);

}  // namespace tilesim::remarks
