#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sim/apps/cli/outputs.hpp"
#include "sim/base/names.hpp"
#include "sim/design/run_design.hpp"
#include "sim/report/policy.hpp"

// What the commands have in common.
namespace tilesim::cli {

enum ExitStatus { all_well = 0, found_errors = 1, bad_request = 2, cannot_build = 3 };

/// The flags that say what to compile and how, as they were typed.
struct BuildFlags {
  std::vector<std::string> sources;
  std::string target;
  std::string entry;
  std::string device, sequence;  ///< Of a design.
  std::vector<std::string> defines;
  std::vector<std::string> include_dirs, forced_includes;
  std::optional<std::string> aie_api, max_stages, stack;

  [[nodiscard]] std::vector<Source> parsed_sources() const;
  /// None unless a source is an AI Engine's object, executable or archive.
  [[nodiscard]] std::optional<aie::Architecture> target_of_objects() const;
  [[nodiscard]] BuildRequest request() const;
  [[nodiscard]] bool has_design() const;
  [[nodiscard]] DesignRequest design_request() const;
  [[nodiscard]] std::uint32_t stack_bytes() const;
};

/// --allow and --werror, as they were typed.
struct PolicyFlags {
  std::vector<std::string> allowed;
  bool werror = false;

  [[nodiscard]] FindingPolicy added_to(FindingPolicy policy = {}) const;
};

/// To standard error, in colour if that is a terminal.
void print_findings(const std::vector<Finding>& findings);

}  // namespace tilesim::cli
