#pragma once

#include <cstdint>

// A compute tile's data memory as its own core addresses it. AIE2 and AIE2P agree.
namespace tilesim::models::aie {

inline constexpr std::uint32_t data_memory_base = 0x70000;
inline constexpr std::uint32_t bank_count = 4;
inline constexpr std::uint32_t bank_bytes = 16 * 1024;
inline constexpr std::uint32_t data_memory_bytes = bank_count * bank_bytes;

}  // namespace tilesim::models::aie
