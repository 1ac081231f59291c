#pragma once

#include <map>

#include "sim/data/array.hpp"
#include "sim/report/coverage.hpp"
#include "sim/report/finding.hpp"

namespace tilesim {

/// What a series of calls gave, on either machine.
struct CallResults {
  /// Each `out` with the tiles of all calls, and each `inout` as it ended, by argument index.
  std::map<std::size_t, Array> outputs;
  std::vector<std::uint64_t> cycles;  ///< Predicted, for each call of each step, in order.
  bool stopped = false;               ///< An error kept the run from reaching its end.
  std::vector<Finding> findings;
  Coverage coverage;  ///< Empty unless the code was built to record lines.

  [[nodiscard]] std::size_t error_count() const { return count_errors(findings); }
};

}  // namespace tilesim
