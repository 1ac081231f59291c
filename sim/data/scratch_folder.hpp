#pragma once

#include <filesystem>

namespace tilesim {

/// A new, private folder, which goes with this object.
class ScratchFolder {
 public:
  /// Throws BadRequest.
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace tilesim
