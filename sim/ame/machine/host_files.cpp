#include "sim/ame/machine/host_files.hpp"

#include <algorithm>

#include "sim/errors.hpp"

namespace tilesim {

namespace fs = std::filesystem;

HostFiles::HostFiles(const std::optional<fs::path>& folder) {
  if (!folder) return;
  std::error_code error;
  folder_ = fs::canonical(*folder, error);
  if (!fs::is_directory(*folder_, error)) {
    throw BadRequest("'" + folder->string() + "' is not a folder");
  }
}

std::optional<fs::path> HostFiles::resolve(const std::string& name) const {
  if (!folder_ || name.find('\0') != std::string::npos) return std::nullopt;
  const fs::path path = *folder_ / name;
  std::error_code error;
  // A file that is yet to be made has no real path, but its folder has.
  const bool is_there = fs::exists(fs::symlink_status(path, error));
  fs::path real = is_there ? fs::canonical(path, error)
                           : fs::canonical(path.parent_path(), error) / path.filename();
  if (error) return std::nullopt;
  const auto [in_folder, in_real] = std::ranges::mismatch(*folder_, real);
  if (in_folder != folder_->end() || in_real == real.end()) return std::nullopt;
  return real;
}

bool HostFiles::is_full() const {
  constexpr std::size_t most_open = 256;
  return files_.size() == most_open && std::count(files_.begin() + 1, files_.end(), File()) == 0;
}

std::int64_t HostFiles::add(File file) {
  // Some C libraries take handle 0 for a failure, so it is never given out.
  const std::size_t handle =
      std::ranges::find(files_.begin() + 1, files_.end(), File()) - files_.begin();
  files_.resize(std::max(files_.size(), handle + 1));
  files_[handle] = std::move(file);
  return handle;
}

HostFiles::File* HostFiles::find(std::uint64_t handle) {
  return handle < files_.size() && files_[handle] != File() ? &files_[handle] : nullptr;
}

}  // namespace tilesim
