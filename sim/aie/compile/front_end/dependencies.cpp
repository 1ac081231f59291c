#include "sim/aie/compile/front_end/dependencies.hpp"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "sim/aie/guest_headers.hpp"
#include "sim/base/cache.hpp"
#include "sim/base/inputs.hpp"

namespace tilesim::compile {
namespace {

std::string what_is_at(const std::string& path) {
  if (!llvm::sys::fs::is_regular_file(path)) return llvm::sys::fs::exists(path) ? "no file" : "";
  note_input(path);
  const auto file = llvm::MemoryBuffer::getFile(path);
  return file ? digest((*file)->getBuffer()) : "unreadable";
}

class WatchedDisk : public llvm::vfs::ProxyFileSystem {
 public:
  explicit WatchedDisk(Dependencies& dependencies)
      : ProxyFileSystem(llvm::vfs::getRealFileSystem()), dependencies_(dependencies) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override {
    note(path.str());
    return ProxyFileSystem::status(path);
  }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(
      const llvm::Twine& path) override {
    note(path.str());
    return ProxyFileSystem::openFileForRead(path);
  }

 private:
  void note(const std::string& path) {
    if (!is_guest_header(path) && !dependencies_.contains(path))
      dependencies_[path] = what_is_at(path);
  }

  Dependencies& dependencies_;
};

}  // namespace

bool are_up_to_date(const Dependencies& dependencies) {
  return std::ranges::all_of(
      dependencies, [](const auto& seen) { return what_is_at(seen.first) == seen.second; });
}

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> watched_disk(Dependencies& dependencies) {
  return llvm::makeIntrusiveRefCnt<WatchedDisk>(dependencies);
}

}  // namespace tilesim::compile
