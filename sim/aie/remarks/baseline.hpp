#pragma once

#include <span>

#include "sim/remarks/remarks.hpp"

namespace tilesim::remarks {

struct BaselineArm {
  BuildRequest request;
  std::filesystem::path stands_in_for;
};

/// The same build, from the sources in `folder`. It stands in for the nearest folder above the
/// first source under which it holds that source. Throws BadRequest if there is none.
BaselineArm find_baseline(const BuildRequest& current, const std::filesystem::path& folder);

/// Fills in what changed, what was only renamed, and the warning.
void compare(std::span<const BuildRemarks> before, std::span<const BuildRemarks> after,
             Comparison& comparison);

}  // namespace tilesim::remarks
