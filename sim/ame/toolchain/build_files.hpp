#pragma once

#include <llvm/ADT/StringRef.h>

#include "sim/ame/toolchain/flags.hpp"
#include "sim/base/scratch_folder.hpp"

namespace tilesim::riscv_tools {

/// What one build writes for its tools, and they for each other. It all goes when this does.
class BuildFiles {
 public:
  [[nodiscard]] std::filesystem::path folder() const { return scratch_.path(); }
  std::string new_file(std::string_view suffix);
  std::string new_file(std::string_view suffix, std::string_view contents);
  /// The file that clang is given.
  std::string input_file(const Source& source, llvm::StringRef text);
  /// Flags that make clang read these texts in place of those files.
  Arguments overlay_flags(const std::map<std::filesystem::path, std::string>& overlays);

 private:
  ScratchFolder scratch_;
  unsigned count_ = 0;
};

}  // namespace tilesim::riscv_tools
