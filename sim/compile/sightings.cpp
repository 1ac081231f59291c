#include "sim/compile/sightings.hpp"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "sim/compile/guest_headers.hpp"
#include "sim/data/cache.hpp"
#include "sim/data/inputs.hpp"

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
  explicit WatchedDisk(Sightings& sightings)
      : ProxyFileSystem(llvm::vfs::getRealFileSystem()), sightings_(sightings) {}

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
    if (!is_guest_header(path) && !sightings_.contains(path)) sightings_[path] = what_is_at(path);
  }

  Sightings& sightings_;
};

}  // namespace

bool still_hold(const Sightings& sightings) {
  return std::ranges::all_of(
      sightings, [](const auto& seen) { return what_is_at(seen.first) == seen.second; });
}

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> watched_disk(Sightings& sightings) {
  return llvm::makeIntrusiveRefCnt<WatchedDisk>(sightings);
}

}  // namespace tilesim::compile
