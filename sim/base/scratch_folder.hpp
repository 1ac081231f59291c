#pragma once

#include <filesystem>

#include "sim/base/signals.hpp"

namespace tilesim {

/// A new, private folder, which goes with this object. A signal waits for it, so keep one only
/// around work that calls check_interrupt(), as run_program() does.
class ScratchFolder {
 public:
  /// Throws BadRequest.
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  DeferredSignals deferred_;
  std::filesystem::path path_;
};

}  // namespace tilesim
