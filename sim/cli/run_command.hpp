#pragma once

#include "sim/cli/command.hpp"
#include "sim/cli/riscv_command.hpp"

namespace tilesim::cli {

/// The flags of `tilesim run`, as they were typed.
struct RunFlags {
  BuildFlags build;
  std::vector<std::string> later_entries;
  std::vector<std::vector<std::string>> arguments{1};  ///< Of the entry, and of each later one.
  std::optional<std::string> calls, seed, rounding, saturation, max_cycles;
  std::optional<std::string> json, html, trace;
  PolicyFlags policy;
  std::string device, sequence;  ///< Of a design.
  RiscvFlags riscv;
};

/// Writes the reports of a run whose sources could not be built.
void report_failure(const RunFlags& flags, const std::string& message);

ExitStatus run_command(const RunFlags& flags);

}  // namespace tilesim::cli
