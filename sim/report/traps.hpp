#pragma once

#include "sim/report/finding.hpp"

// The traps that both machines have. Each machine adds its own to this namespace.
namespace tilesim::trap {

using enum Severity;

inline constexpr Trap out_of_bounds{
    "out-of-bounds", error, "check the loop's bounds and strides against the buffer's size"};
inline constexpr Trap read_past_buffer{
    "out-of-bounds", warning, "make sure that the extra lanes are never used, or pad the buffer"};
inline constexpr Trap unwritten_output{
    "unwritten-output", error, "look for a skipped tail, or an output count that is too large"};
inline constexpr Trap cycle_limit{"cycle-limit", error,
                                  "if this loop does end, raise --max-cycles"};
inline constexpr Trap assertion_failed{"assertion-failed", error,
                                       "check the arguments; -DNDEBUG turns asserts off"};

}  // namespace tilesim::trap
