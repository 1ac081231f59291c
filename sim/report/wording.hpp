#pragma once

#include <cstdint>
#include <string>

namespace tilesim::report {

/// "1 byte", "2 bytes".
inline std::string counted(std::uint64_t count, const std::string& noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

}  // namespace tilesim::report
