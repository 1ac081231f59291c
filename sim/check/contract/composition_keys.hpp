#pragma once

#include "sim/check/contract/case_tables.hpp"
#include "sim/check/contract/contract.hpp"

namespace tilesim::check {

/// Reads `first` and `last`. The arguments that they declare join the entry's, before and after.
void read_composition(const CaseTables& tables, Case& one);

}  // namespace tilesim::check
