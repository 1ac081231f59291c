#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>

#include "isa/riscv/ram.hpp"
#include "sim/riscv/memory_object.hpp"

namespace tilesim {

/// A function's stack frame at one instruction. Offsets count from the frame's top, which is what
/// sp held on entry.
struct FrameLayout {
  std::optional<std::int64_t> sp =
      0;                           ///< Empty once it was realigned, or moved by a variable amount.
  bool has_frame_pointer = false;  ///< s0 holds the top.
  bool keeps_ra = true, keeps_s0 = true;  ///< The register still holds what it did on entry.
  std::optional<std::int64_t> ra_slot, s0_slot;
  std::int64_t saved_begin = 0, saved_end = 0;  ///< Around all the registers that it has saved.
};

/// The layout before each instruction of the function, as far as it can be made out.
///
/// It is read from the code and not from call frame information. Assembly has none, and clang 19's
/// is wrong on a path that skips the prologue.
std::unordered_map<std::uint64_t, FrameLayout> read_frame_layouts(const riscv::Ram& ram,
                                                                  unsigned xlen,
                                                                  const MemoryObject& function);

}  // namespace tilesim
