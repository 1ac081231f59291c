#pragma once

#include "sim/data/arguments.hpp"

namespace tilesim {

/// A scalar as a value of `type`. A float is rounded to nearest. Empty where it does not fit.
std::optional<std::uint64_t> scalar_bits(const Scalar& scalar, ElementType type);

/// A number as people type it: 12, -0x10, 1.5f or true.
std::optional<Scalar> parse_number(std::string_view typed);
/// A count as people type it: 1024, 0x400 or 1e9. Throws BadRequest that names `what`.
std::uint64_t parse_count(std::string_view text, std::string_view what, std::uint64_t most);

}  // namespace tilesim
