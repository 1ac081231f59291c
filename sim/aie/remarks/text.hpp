#pragma once

#include <string>

#include "sim/remarks/remarks.hpp"

namespace tilesim::remarks {

std::string_view name(Bound::Kind kind);

/// For each build a table of its loops, and then its libcalls, stack and program memory.
std::string to_text(const Remarks& found);

/// How many rows differ, and then each as `name: before -> after`.
std::string to_text(const Comparison& comparison);

}  // namespace tilesim::remarks
