#include "sim/data/files.hpp"

#include <fmt/format.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/raw_ostream.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <set>

#include "sim/errors.hpp"

namespace tilesim {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const char* verb, const fs::path& path, const std::string& why) {
  throw BadRequest(fmt::format("cannot {} '{}': {}", verb, path.string(), why));
}

// A pipe or a terminal is written to. Only a file is replaced.
bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

// Through any links, so that a link stays one.
fs::path real_path(const fs::path& path) {
  std::error_code error;
  fs::path real = fs::weakly_canonical(fs::absolute(path, error), error);
  if (error) fail("write", path, error.message());
  return real;
}

}  // namespace

std::string read_file(const fs::path& path, std::uint64_t max_bytes) {
  std::ifstream file(path, std::ios::binary);
  std::string contents;
  for (std::array<char, 1 << 16> chunk; file; contents.append(chunk.data(), file.gcount())) {
    if (contents.size() > max_bytes) break;
    file.read(chunk.data(), chunk.size());
  }
  if (contents.size() > max_bytes) {
    fail("read", path, fmt::format("it is over the limit of {} MiB", max_bytes >> 20));
  }
  if (!file.eof()) fail("read", path, std::strerror(errno));
  return contents;
}

std::string file_stamp(const std::filesystem::path& path) {
  std::error_code no_size;
  return fmt::format("{} {} {}\n", path.native(), std::filesystem::file_size(path, no_size),
                     std::filesystem::last_write_time(path, no_size).time_since_epoch().count());
}

void check_writable(const std::vector<fs::path>& paths) {
  std::set<fs::path> seen;
  for (const fs::path& path : paths) {
    if (path.empty()) throw BadRequest("an output has no file name");
    if (is_stream(path)) continue;
    const fs::path real = real_path(path);
    if (fs::is_directory(real) || !path.has_filename()) fail("write", path, "it is a folder");
    if (access((real.parent_path() / "").c_str(), W_OK) != 0)
      fail("write", path, std::strerror(errno));
    if (!seen.insert(real).second) fail("write", path, "two outputs have that name");
  }
}

void replace_file(const fs::path& path, std::string_view contents) {
  if (is_stream(path)) {
    if (!(std::ofstream(path, std::ios::binary) << contents << std::flush)) {
      fail("write", path, std::strerror(errno));
    }
    return;
  }
  llvm::Error error = llvm::writeToOutput(real_path(path).string(), [&](llvm::raw_ostream& stream) {
    (stream << contents).flush();
    auto& file = static_cast<llvm::raw_fd_ostream&>(stream);
    const std::error_code failure = file.error();
    file.clear_error();
    return llvm::errorCodeToError(failure);
  });
  if (error) fail("write", path, errorToErrorCode(std::move(error)).message());
}

}  // namespace tilesim
