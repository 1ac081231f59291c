#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace llvm {
template <class>
class IntrusiveRefCntPtr;
namespace vfs {
class FileSystem;
}
}  // namespace llvm

namespace tilesim::compile {

/// A build's dependencies: a hash of what it found at each path that it tried, a missing file
/// included. System headers are left to a stamp in the cache's key.
using Dependencies = std::map<std::string, std::string>;

/// A dependency that is never up to date, for a build that must not be cached.
inline const Dependencies::value_type always_stale{"", "never"};

bool are_up_to_date(const Dependencies& dependencies);

using IsSystem = std::function<bool(std::string_view path)>;

/// The real file system, recording each look in `dependencies`, which must outlive it.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> watched_disk(Dependencies& dependencies,
                                                             IsSystem is_system);

/// Records where clang looks with those arguments, by preprocessing in this process.
void scan_dependencies(const std::string& compiler, const std::vector<std::string>& arguments,
                       Dependencies& dependencies, const IsSystem& is_system);

}  // namespace tilesim::compile
