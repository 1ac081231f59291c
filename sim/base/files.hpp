#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace tilesim {

/// Throws BadRequest if the file cannot be read, or holds more than `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::uint64_t max_bytes);
std::vector<std::uint8_t> read_bytes(const std::filesystem::path& path, std::uint64_t max_bytes);

/// Its name, size and time, for files that change only when they are installed.
std::string file_stamp(const std::filesystem::path& path);

/// Whether both names lead to one file, by whatever links. It need not exist yet.
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// A pipe, a terminal or a device, which is written to and never replaced.
bool is_stream(const std::filesystem::path& path);

/// Throws BadRequest unless the file could be written.
void check_writable(const std::filesystem::path& path);

/// A reader sees the old file or the new one, never a part. The file keeps its mode, and a link to
/// it stays one. Throws BadRequest on failure.
void replace_file(const std::filesystem::path& path, std::string_view contents,
                  std::string_view rest = {});

/// Throws the BadRequest of a file that cannot be written.
[[noreturn]] void refuse_to_write(const std::filesystem::path& path, const std::string& why);

}  // namespace tilesim
