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

/// What a build found at each path where it looked, a missing file included. System headers are
/// left to system_header_stamp().
using Dependencies = std::map<std::string, std::string>;

/// For a build that no look at the disk can vouch for.
inline const Dependencies::value_type always_stale{"", "never"};

bool are_up_to_date(const Dependencies& dependencies);

/// The real disk. `dependencies` must outlive it.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> watched_disk(Dependencies& dependencies);

}  // namespace tilesim::compile
