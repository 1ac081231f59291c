#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace tilesim {

struct Source {
  std::filesystem::path path;
  std::vector<std::string> defines = {};  ///< For this file alone.
  std::optional<std::string> text = {};   ///< Compiled in place of what the file holds.
  /// The name by which a design's `link_with` knows it. Empty stands for its stem with `.o`.
  std::string object = {};
  std::string prefix = {};    ///< Goes before each symbol that it defines.
  std::string prefixed = {};  ///< If given, the one symbol that takes the prefix.
  /// For this file alone, after the request's own.
  std::vector<std::filesystem::path> include_dirs = {}, forced_includes = {};
};

}  // namespace tilesim
