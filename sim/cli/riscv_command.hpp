#pragma once

#include "sim/cli/command.hpp"

namespace tilesim::cli {

/// The flags of `tilesim run` that are for RISC-V alone, as they were typed.
struct RiscvFlags {
  std::optional<std::string> tile, config, preset, stop_at, files, trace_limit;
  std::optional<std::string> save_elf, save_config;
  std::vector<std::string> loads, dumps;
  bool no_timing = false, enable_ame = false;
};

struct AdapterFlags {
  std::string request, response;
  std::optional<std::string> max_cycles, trace, json;
};

struct RunFlags;

/// By `--target`, or without one by whether the only file is no source.
bool is_for_riscv(const BuildFlags& flags);

ExitStatus run_riscv(const RunFlags& flags);
ExitStatus adapter_command(const AdapterFlags& flags);

}  // namespace tilesim::cli
