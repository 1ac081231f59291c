#include "sim/aie/remarks/table.hpp"

#include <algorithm>

namespace tilesim::remarks {

std::vector<std::string> align_columns(const std::vector<Cells>& rows,
                                       std::string_view alignments) {
  std::vector<std::string> lines(rows.size());
  for (std::size_t column = 0; column < alignments.size(); ++column) {
    std::size_t width = 0;
    for (const Cells& row : rows) width = std::max(width, row[column].size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const std::string& cell = rows[row][column];
      const std::string padding(width - cell.size(), ' ');
      lines[row] += "  " + (alignments[column] == '<' ? cell + padding : padding + cell);
    }
  }
  for (std::string& line : lines) line.replace(line.find_last_not_of(' ') + 1, line.size(), "\n");
  return lines;
}

}  // namespace tilesim::remarks
