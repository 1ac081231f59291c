#pragma once

#include <map>
#include <string>

namespace llvm {
template <class>
class IntrusiveRefCntPtr;
namespace vfs {
class FileSystem;
}
}  // namespace llvm

namespace tilesim::compile {

/// A build's dependencies: a hash of what it found at each path that it tried, a missing file
/// included. System headers are left to system_header_stamp().
using Dependencies = std::map<std::string, std::string>;

/// A dependency that is never up to date, for a build that must not be cached.
inline const Dependencies::value_type always_stale{"", "never"};

bool are_up_to_date(const Dependencies& dependencies);

/// The real file system, recording each look in `dependencies`, which must outlive it.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> watched_disk(Dependencies& dependencies);

}  // namespace tilesim::compile
