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
using Sightings = std::map<std::string, std::string>;

/// For a build that no look at the disk can vouch for.
inline const Sightings::value_type never_the_same{"", "never"};

bool still_hold(const Sightings& sightings);

/// The real disk. `sightings` must outlive it.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> watched_disk(Sightings& sightings);

}  // namespace tilesim::compile
