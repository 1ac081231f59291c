#include "sim/base/cache.hpp"

#include <fmt/format.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

#include "sim/base/files.hpp"
#include "sim/errors.hpp"

namespace tilesim {
namespace {

constexpr std::uint64_t most_bytes = 1 << 30;
constexpr std::size_t digest_size = 32;

}  // namespace

std::string digest(std::string_view text) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(text));
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string cached(std::string_view key, const std::function<std::string()>& make,
                   const std::function<bool(const std::string&)>& is_fresh) {
  llvm::SmallString<128> folder;
  if (!llvm::sys::path::cache_directory(folder)) return make();
  llvm::sys::path::append(folder, "tilesim");
  // pruneCache takes only files with this prefix.
  const std::string path = (folder + "/llvmcache-" + digest(key)).str();
  if (const auto file = llvm::MemoryBuffer::getFile(path)) {
    const llvm::StringRef entry = (*file)->getBuffer();
    std::string contents = entry.substr(digest_size).str();
    if (entry.starts_with(digest(contents)) && is_fresh(contents)) return contents;
  }

  std::string contents = make();
  if (!is_fresh(contents) || llvm::sys::fs::create_directories(folder)) return contents;
  try {
    replace_file(path, digest(contents) + contents);
  } catch (const BadRequest&) {
    return contents;  // The disk is full, or not ours.
  }
  llvm::pruneCache(folder, {.MaxSizeBytes = most_bytes});
  return contents;
}

}  // namespace tilesim
