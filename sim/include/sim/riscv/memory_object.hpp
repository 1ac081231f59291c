#pragma once

#include <cstdint>
#include <string_view>

namespace tilesim {

/// Bytes of a guest's memory that belong together, and that an access should not leave.
struct MemoryObject {
  enum class Kind {
    named,  ///< A symbol, a local variable or a call's buffer.
    heap_block,
    frame,  ///< What the function of that name keeps on the stack.
    gap,    ///< Follows a variable, and belongs to nothing.
  };

  std::uint64_t address = 0, size = 0;
  std::string_view name = {};
  Kind kind = Kind::named;

  [[nodiscard]] std::uint64_t end() const { return address + size; }
  [[nodiscard]] bool holds(std::uint64_t first, std::uint64_t bytes = 1) const {
    return bytes <= size && first - address <= size - bytes;
  }
};

/// Our linker script marks each gap with a symbol that starts like this. A gap is a whole cache
/// line, so that what follows lies in its own line as it would have.
inline constexpr std::string_view gap_symbol = "$gap";
inline constexpr std::uint64_t gap_bytes = 64;

}  // namespace tilesim
