#pragma once

#include "sim/run/run.hpp"

namespace tilesim {

/// A scalar as a value of `type`. A float is rounded to nearest. Empty where it does not fit.
std::optional<std::uint64_t> scalar_bits(const Scalar& scalar, ElementType type);

}  // namespace tilesim
