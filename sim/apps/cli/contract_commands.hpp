#pragma once

#include "sim/apps/cli/command.hpp"

namespace tilesim::cli {

/// The flags of `tilesim check`, `diff` and `mutate`, as they were typed.
struct ContractFlags {
  std::vector<std::string> contracts, data;
  std::optional<std::string> selection, aie_api, jobs, seed, seeds, json, junit, performance_rows;
  std::optional<std::string> html;
  std::string baseline;
  PolicyFlags policy;
};

ExitStatus check_command(const ContractFlags& flags);
ExitStatus diff_command(const ContractFlags& flags);
ExitStatus mutate_command(const ContractFlags& flags);

}  // namespace tilesim::cli
