#pragma once

#include "sim/base/settings.hpp"
#include "sim/check/contract/contract.hpp"

namespace tilesim::check {

/// The cases of a contract's top table, not yet named. Throws BadRequest.
std::vector<Case> read_cases(const Setting& contract);

Tolerance read_tolerance(const Setting& setting);

/// One table of an `arg` list.
ArgumentSpec read_argument(const Setting& setting);

}  // namespace tilesim::check
