#pragma once

#include <map>
#include <string>
#include <vector>

#include "sim/source_location.hpp"

namespace tilesim::compile {

/// Rewrites a file of unoptimised IR, so that each of the user's lines sets a byte when it
/// runs. Adds the bytes' symbols to `lines`.
void add_line_flags(const std::string& ir_file, const std::vector<std::string>& system_dirs,
                    std::map<std::string, SourceLocation>& lines);

}  // namespace tilesim::compile
