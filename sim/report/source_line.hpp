#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace tilesim::report {

/// The text of sources, by name. One that is not here is read from the disk.
using SourceTexts = std::map<std::filesystem::path, std::string>;

/// Without its line end. Empty where there is no such file or line.
std::optional<std::string> source_line(const std::string& file, unsigned line,
                                       const SourceTexts& texts = {});

}  // namespace tilesim::report
