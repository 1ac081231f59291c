#pragma once

#include "sim/design/run_design.hpp"

namespace tilesim::check {

/// A contract and a reference to begin from, and where they belong: beside the first source.
struct Starter {
  std::filesystem::path contract_path, reference_path;
  std::string contract, reference;
};

/// Guesses roles and sizes from the entry's signature. Throws BadRequest or CannotBuild.
Starter starter_for(const BuildRequest& request, bool keeps_target);
Starter starter_for(const DesignRequest& request);

}  // namespace tilesim::check
