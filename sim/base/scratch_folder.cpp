#include "sim/base/scratch_folder.hpp"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>

#include "sim/errors.hpp"

namespace tilesim {

ScratchFolder::ScratchFolder() {
  llvm::SmallString<64> name;
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("tilesim", name)) {
    throw BadRequest("cannot make a temporary folder: " + error.message());
  }
  path_ = name.str().str();
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace tilesim
