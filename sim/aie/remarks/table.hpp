#pragma once

#include <string>
#include <vector>

namespace tilesim::remarks {

using Cells = std::vector<std::string>;

/// A line for each row, in columns. `alignments` has '<' or '>' for each column.
std::vector<std::string> align_columns(const std::vector<Cells>& rows, std::string_view alignments);

}  // namespace tilesim::remarks
