// The notices of float operations that the JIT's inline code raises too.
#pragma once

#include <array>

#include "isa/aie/context.hpp"

namespace tilesim::aie::op {

inline constexpr Notice floored_float{Notice::Kind::default_rounding,
                                      "a float was rounded down to bfloat16"};
inline constexpr Notice lost_bits{
    Notice::Kind::inexact_add, "a difference that IEEE arithmetic gets exactly lost its low bits"};
/// Any long sum loses a last bit here and there, so `lost_bits` is kept for differences that cancel
/// this many bits: what taking a bfloat16 limb of 2^n from a float leaves, or else far less.
inline constexpr int cancelled_by_a_limb = 8, cancelled_by_chance = 16;
/// Some kernels raise these on nearly every call, so inline code can raise them too.
inline constexpr std::array usual_notices{&floored_float, &lost_bits};

}  // namespace tilesim::aie::op
