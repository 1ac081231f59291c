#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

// Files that people take for arrays, but that hold neither .npy nor raw bytes. Each function gives
// a phrase such as "a gzip file".
namespace tilesim {

/// The format that a name promises.
std::optional<std::string_view> format_named(const std::filesystem::path& path);

/// The format that a file is in. Raw data may begin with any bytes, so a short signature counts
/// only where the rest of the file bears it out. `wants_bytes` is for elements of one byte, which
/// may well be digits.
std::optional<std::string_view> format_held(const std::filesystem::path& path,
                                            std::string_view contents, bool wants_bytes);

}  // namespace tilesim
