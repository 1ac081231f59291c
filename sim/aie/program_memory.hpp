#pragma once

#include <cstdint>
#include <string>

namespace tilesim {

inline constexpr std::uint64_t program_memory_bytes = 16 * 1024;
/// Assumed, for every runtime routine alike: no sizes are public.
inline constexpr std::uint64_t routine_code_bytes = 512;

namespace report {

inline std::string program_too_large(const std::string& name, std::uint64_t bytes,
                                     bool is_predicted) {
  return name + (is_predicted ? " is predicted to take " : " takes ") + std::to_string(bytes) +
         " bytes of program memory, and a core has " + std::to_string(program_memory_bytes);
}

}  // namespace report
}  // namespace tilesim
