#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "isa/aie/architecture.hpp"
#include "sim/compile/source.hpp"

namespace tilesim {

/// Which of the JIT's tiers run a kernel. `adaptive` starts with baseline code, which is quick to
/// make, and optimises once the kernel is hot. The choice changes no word, cycle or finding.
enum class Tiering { adaptive, baseline_only, optimised_only };

struct BuildRequest {
  std::vector<Source> sources;
  aie::Architecture target = aie::Architecture::aie2p;

  /// The functions that will be called. An empty name stands for the only `extern "C"` function.
  std::vector<std::string> entries = {""};
  std::vector<std::string> defines = {};  ///< NAME or NAME=VALUE.
  std::vector<std::filesystem::path> include_dirs = {};
  unsigned max_stages = 3;  ///< Peano's --aie-pipeliner-max-stagecount.

  /// The user's copy of AMD's aie_api, to compile against in place of ours: its checkout, its
  /// include folder or the aie_api folder in that.
  std::optional<std::filesystem::path> aie_api = {};

  /// Text to compile in place of what these files hold, be they sources or headers.
  std::map<std::filesystem::path, std::string> overlays = {};
  /// Runs say which lines they reached. That hinders the optimiser, so their cycles are wrong.
  bool records_lines = false;
  Tiering tiering = Tiering::adaptive;
  /// Headers that go ahead of each source, as with a compiler's -include.
  std::vector<std::filesystem::path> forced_includes = {};
};

}  // namespace tilesim
