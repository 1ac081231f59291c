#pragma once

#include <string>
#include <string_view>

namespace tilesim {

/// A header, script or archive that tilesim ships, by its path in the checkout or in the build
/// folder. An installed tilesim has them under share/tilesim, wherever it is moved to.
std::string resource(std::string_view path);

/// Likewise a library of tilesim's, which lies in lib.
std::string shared_library(std::string_view name);

/// Changes whenever tilesim is rebuilt or replaced.
const std::string& own_stamp();

}  // namespace tilesim
