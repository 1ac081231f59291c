#pragma once

#include <functional>

#include "sim/apps/cli/command.hpp"
#include "sim/compile/signature.hpp"
#include "sim/data/arguments.hpp"

namespace tilesim::cli {

/// The flags of `tilesim run` that are for RISC-V alone, as they were typed.
struct RiscvFlags {
  std::optional<std::string> tile, config, preset, stop_at, files, trace_limit;
  std::optional<std::string> save_elf, save_config;
  std::vector<std::string> loads, dumps;
  bool no_timing = false, enable_ame = false;
};

/// The flags of `tilesim run`, as they were typed.
struct RunFlags {
  BuildFlags build;
  std::vector<std::string> later_entries;
  std::vector<std::vector<std::string>> arguments{1};  ///< Of the entry, and of each later one.
  std::optional<std::string> calls, seed, rounding, saturation, max_cycles;
  std::optional<std::string> json, html, trace;
  PolicyFlags policy;
  std::string device, sequence;         ///< Of a design.
  std::vector<std::string> parameters;  ///< Likewise.
  RiscvFlags riscv;
};

/// What `tilesim run` does alike for a kernel, a design and a RISC-V program.
class RunSession {
 public:
  /// Each is made only if its flag asks for it.
  struct Reports {
    std::function<std::string()> json, page, trace = {};
  };

  explicit RunSession(const RunFlags& flags);

  const RunFlags& flags;
  Outputs outputs;
  const FindingPolicy policy;

  /// Reads the next `--arg`, and claims its output file.
  Argument next_argument(const std::string& text, const Parameter& parameter, std::uint32_t calls);
  /// Writes the arrays and the reports, and prints the findings.
  ExitStatus finish(const std::map<std::size_t, Array>& arrays,
                    const std::vector<Finding>& findings, const Reports& reports) const;

 private:
  std::uint64_t seed_;
  std::vector<std::optional<std::filesystem::path>> files_;  // By argument.
};

}  // namespace tilesim::cli
