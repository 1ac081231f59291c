#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace tilesim {

/// Throws BadRequest if the file cannot be read, or holds more than `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::uint64_t max_bytes);

/// Its name, size and time, for files that change only when they are installed.
std::string file_stamp(const std::filesystem::path& path);

/// Throws BadRequest unless each of these could be written, and no two are the same file.
void check_writable(const std::vector<std::filesystem::path>& paths);

/// A reader sees the old file or the new one, never a part. Throws BadRequest on failure.
void replace_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace tilesim
