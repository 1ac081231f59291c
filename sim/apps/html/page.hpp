#pragma once

#include <string>
#include <vector>

#include "sim/report/json.hpp"

namespace tilesim::html {

/// One file that needs no other. `data` is what the scripts in page/ draw: a `kind`, that
/// command's `report`, and what the report lacks. The text of `sources` is added, and that of each
/// source which `data` names as a "file".
std::string page(report::Json data, const std::vector<std::string>& sources = {});

}  // namespace tilesim::html
