#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "isa/numeric/rounding_mode.hpp"

namespace tilesim::aie {

using numeric::Rounding;
using numeric::Saturation;

/// The core's control registers, in their reset state. They outlive a kernel call.
struct Modes {
  Rounding rounding = Rounding::floor;
  Saturation saturation = Saturation::none;

  /// False while `rounding` is floor only because the core starts that way.
  bool rounding_chosen = false;
  /// How far a kernel is through "save the reset mode, set another, put the saved one back".
  enum class Swap { none, saved, replaced } swap = Swap::none;
};

inline constexpr std::array<std::pair<std::string_view, Rounding>, 10> rounding_names{{
    {"floor", Rounding::floor},
    {"ceil", Rounding::ceil},
    {"symmetric_floor", Rounding::symmetric_floor},
    {"symmetric_ceil", Rounding::symmetric_ceil},
    {"negative_inf", Rounding::negative_inf},
    {"positive_inf", Rounding::positive_inf},
    {"symmetric_zero", Rounding::symmetric_zero},
    {"symmetric_inf", Rounding::symmetric_inf},
    {"conv_even", Rounding::conv_even},
    {"conv_odd", Rounding::conv_odd},
}};

inline constexpr std::array<std::pair<std::string_view, Saturation>, 3> saturation_names{{
    {"none", Saturation::none},
    {"saturate", Saturation::saturate},
    {"symmetric", Saturation::symmetric},
}};

}  // namespace tilesim::aie
