#pragma once

#include <array>

#include "sim/report/finding.hpp"

namespace tilesim::trap {

inline constexpr Trap stalled_sum{
    "stalled-sum", warning,
    "keep the sum in an accfloat accumulator or a float, and narrow it once at the end"};
inline constexpr Trap rounded_index{
    "rounded-index", warning,
    "fetch under floor: set another rounding mode only around the narrowings that need it"};
inline constexpr Trap undefined_lanes{
    "undefined-lanes", warning, "start from aie::zeros, or store only the lanes that are set"};

// Each call that springs one of these brings its own advice.
inline constexpr Trap ignored_shift{"ignored-shift", warning, ""};
inline constexpr Trap wrapped_integer{"wrapped-integer", warning, ""};
inline constexpr Trap vendor_quirk{"vendor-quirk", warning, ""};

/// What a surprise marker may raise.
inline constexpr std::array surprises{&rounded_index, &ignored_shift,   &wrapped_integer,
                                      &vendor_quirk,  &undefined_lanes, &assumed_semantics};

}  // namespace tilesim::trap
