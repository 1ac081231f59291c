#pragma once

#include "sim/apps/cli/command.hpp"

namespace tilesim::cli {

/// The flags of `tilesim exec`, as they were typed.
struct ExecFlags {
  std::optional<std::string> device, max_cycles, json, html;
  PolicyFlags policy;
};

/// `program` is its name and its arguments, and ends in a null. Returns its exit status, or ends on
/// the signal that ended it.
int exec_command(const ExecFlags& flags, char** program);

}  // namespace tilesim::cli
