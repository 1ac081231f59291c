#pragma once

#include <vector>

#include "sim/remarks/remarks.hpp"

// The rows of mlir-aie's aie.utils.compile.remarks, with its names, units and order.
namespace tilesim::remarks {

struct Row {
  std::string name;
  std::string_view unit;
  std::optional<std::uint64_t> value;  ///< Empty where only Peano could know.
  std::string range = {};
  const LoopRemarks* loop = nullptr;  ///< The one that it is about.
};

std::vector<Row> rows_of(const BuildRemarks& build);

/// What the names of a loop's rows begin with: BUILD/loop/FUNCTION/BLOCK.
std::string row_prefix(const BuildRemarks& build, const LoopReport& loop);

/// As Peano's remarks name it.
std::optional<std::string_view> pipeliner_name(const LoopReport& loop);

}  // namespace tilesim::remarks
