#pragma once

#include "sim/check/contract.hpp"
#include "sim/data/settings.hpp"

namespace tilesim::check {

/// In the order of the enumeration.
inline constexpr std::pair<std::string_view, Role> role_names[] = {
    {"in", Role::in}, {"param", Role::param}, {"out", Role::out}, {"inout", Role::inout}};

/// The cases of a contract's top table, not yet named. Throws BadRequest.
std::vector<Case> read_cases(const Setting& contract);

Tolerance read_tolerance(const Setting& setting);

}  // namespace tilesim::check
