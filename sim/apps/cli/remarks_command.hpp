#pragma once

#include "sim/apps/cli/command.hpp"

namespace tilesim::cli {

/// The flags of `tilesim remarks`, as they were typed.
struct RemarksFlags {
  BuildFlags build;
  PolicyFlags policy;
  std::optional<std::string> baseline, rows, meta, json;
  std::optional<std::string> schedule;  ///< A line, or "" for all innermost loops.
};

ExitStatus remarks_command(const RemarksFlags& flags);

}  // namespace tilesim::cli
