#pragma once

#include "sim/base/settings.hpp"
#include "sim/check/contract/contract.hpp"

// The keys of a contract that set a RISC-V case apart.
namespace tilesim::check {

/// A case's own table, and the contract that it inherits from. They may be the same.
struct CaseTables {
  const Setting &own, &contract;

  /// Null if neither has the key.
  [[nodiscard]] const Setting* find(std::string_view key) const;
};

/// On a RISC-V target, a case for each tile and operator. Throws BadRequest for a key that the
/// target has no use for.
std::vector<Case> spread_over_machines(const Case& one, const CaseTables& tables);

}  // namespace tilesim::check
