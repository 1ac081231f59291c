#pragma once

#include <cstdint>
#include <string_view>

namespace tilesim::schedule {

/// The cycles inside one call of a runtime routine. All are assumed: no measurement is public.
std::uint32_t routine_cycles(std::string_view name);

/// What the byte loops of memcpy and its like add, also assumed.
inline constexpr std::uint32_t cycles_per_byte = 8;

}  // namespace tilesim::schedule
