#pragma once

#include <cstdint>
#include <span>

#include "sim/base/composition.hpp"
#include "sim/report/finding_log.hpp"

namespace tilesim::report {

/// Raises `unwritten-output` for an `out`, if it is due. `written` has a 0 for each byte that no
/// store has reached.
void check_written(const Slot& slot, std::span<const std::uint8_t> written, FindingLog& log);

}  // namespace tilesim::report
