#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace tilesim::cli {

enum ExitStatus { all_well = 0, found_errors = 1, bad_request = 2, cannot_build = 3 };

/// The flags of `tilesim run`, as they were typed.
struct RunFlags {
  struct Call {
    std::string entry;
    std::vector<std::string> arguments;
  };

  std::vector<std::string> sources;
  std::string target;
  std::vector<Call> steps{1};
  std::vector<std::string> defines;
  std::vector<std::string> include_dirs;
  std::optional<std::string> calls, seed, rounding, saturation, stack, max_cycles, json;
};

ExitStatus run_command(const RunFlags& flags);

}  // namespace tilesim::cli
