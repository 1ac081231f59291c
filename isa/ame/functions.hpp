// The math functions, before they are rounded to a destination. Arguments are floating point.
#pragma once

#include "isa/ame/element.hpp"

namespace tilesim::ame::functions {

/// Each takes the `Arithmetic` to raise divide-by-zero with. These three round correctly.
Real reciprocal(const Real& x, const Arithmetic& result);
Real square_root(const Real& x, const Arithmetic& result);
Real reciprocal_square_root(const Real& x, const Arithmetic& result);

/// These come from the host's `long double` library.
Real exp2(const Real& x, const Arithmetic& result);
Real log2(const Real& x, const Arithmetic& result);
Real sin(const Real& x, const Arithmetic& result);
Real cos(const Real& x, const Arithmetic& result);
Real tanh(const Real& x, const Arithmetic& result);

/// A power of two beyond this takes every finite value out of every type's range.
inline constexpr int widest_scale = 4096;

}  // namespace tilesim::ame::functions
