#pragma once

#include <cstdint>
#include <string>

namespace tilesim {

/// "1 byte", "2 bytes".
inline std::string counted(std::uint64_t count, const std::string& noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

/// Of a loop that `ran` or `runs` more or fewer trips than it promised.
inline std::string breach(const std::string& ran, std::uint64_t trips, std::uint64_t least,
                          std::uint64_t most) {
  return "the loop " + ran + ' ' + counted(trips, "trip") + ", but its pragma promises at " +
         (trips < least ? "least " + std::to_string(least) : "most " + std::to_string(most));
}

}  // namespace tilesim
