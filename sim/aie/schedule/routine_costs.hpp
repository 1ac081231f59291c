#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace llvm {
class Instruction;
}

namespace tilesim::schedule {

/// The runtime routine or undefined function that an instruction calls, or "".
std::string routine_called(const llvm::Instruction& instruction);

/// How many frames, each of the least size, a routine and those that it calls put on the stack.
unsigned routine_frames(std::string_view name);

/// The cycles inside one call of a runtime routine. All are assumed: no measurement is public.
std::uint32_t routine_cycles(std::string_view name);

/// What the byte loops of memcpy and its like add, also assumed.
inline constexpr std::uint32_t cycles_per_byte = 8;

}  // namespace tilesim::schedule
