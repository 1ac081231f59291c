#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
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

/// The width of the instructions that make up an access, and so the boundary that its address is
/// rounded down to. The compiler picks the widest that the type's size and alignment allow.
constexpr unsigned access_granule(Architecture architecture, unsigned bytes,
                                  std::uint64_t alignment) {
  const auto granule = std::min<std::uint64_t>(
      {std::bit_floor(std::max(bytes, 1U)), alignment, widest_access_bytes(architecture)});
  return granule == 8 ? 4 : granule;  // Nothing lies between a word and a 128-bit vector.
}

}  // namespace tilesim::aie
