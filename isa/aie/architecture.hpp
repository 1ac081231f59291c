#pragma once

#include <array>
#include <string_view>

namespace tilesim::aie {

enum class Architecture { aie2, aie2p };

inline constexpr std::array architectures{Architecture::aie2, Architecture::aie2p};

constexpr std::string_view name(Architecture architecture) {
  return architecture == Architecture::aie2 ? "aie2" : "aie2p";
}

/// The width of one load or store. It is also the coarsest boundary an address is rounded down to.
constexpr unsigned widest_access_bytes(Architecture architecture) {
  return architecture == Architecture::aie2 ? 32 : 64;
}

}  // namespace tilesim::aie
