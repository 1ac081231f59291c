#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/aie/jit/runtime/guest_pointer.hpp"

namespace tilesim {

struct Room {
  std::string name;
  std::uint64_t bytes;
  std::uint32_t offset;  ///< Past a 64-byte boundary.
  std::optional<unsigned> bank;
};

/// Places buffers above the stack, which is at the bottom of data memory, and around the blocks of
/// globals, which come from the top down. Those that name no bank take the banks in turn, as
/// upstream's allocator has it, or else are packed. Throws BadRequest, with every size, if they do
/// not fit.
std::vector<jit::Extent> place_buffers(std::span<const Room> rooms, std::uint32_t stack_bytes,
                                       std::span<const jit::Extent> globals);

}  // namespace tilesim
