#pragma once

#include "sim/check/contract/case_tables.hpp"
#include "sim/check/contract/contract.hpp"

namespace tilesim::check {

/// If a source is a `.mlir` file, reads what only a design has, and refuses what it has no use for.
/// Unless the contract names its `targets`, they become the device's own.
void read_design(const CaseTables& tables, Case& one, std::vector<std::string>& targets);

}  // namespace tilesim::check
