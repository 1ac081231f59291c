#pragma once

#include "sim/apps/cli/command.hpp"

namespace tilesim::cli {

/// The flags of `tilesim disassemble`, as they were typed.
struct DisassembleFlags {
  std::string file, target;
  std::optional<std::string> tile, json;
};

ExitStatus disassemble_command(const DisassembleFlags& flags);

}  // namespace tilesim::cli
