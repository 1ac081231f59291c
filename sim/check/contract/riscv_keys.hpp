#pragma once

#include "sim/base/settings.hpp"
#include "sim/check/contract/case_tables.hpp"
#include "sim/check/contract/contract.hpp"

// The keys of a contract that set a RISC-V case apart.
namespace tilesim::check {

/// On a RISC-V target, a case for each tile and operator. Throws BadRequest for a key that the
/// target has no use for.
std::vector<Case> spread_over_machines(const Case& one, const CaseTables& tables);

}  // namespace tilesim::check
