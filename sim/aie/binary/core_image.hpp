#pragma once

#include <span>

#include "sim/aie/binary/object.hpp"

namespace tilesim::binary {

/// All that a core runs from its reset on, as an executable with no data.
class CoreImage {
 public:
  static constexpr const char* entry = "0x0";

  /// From program memory, which has no symbols: a function is named by its address.
  CoreImage(const std::string& name, aie::Architecture target, std::span<const std::uint8_t> memory,
            std::set<std::uint32_t> table_words);
  explicit CoreImage(Object executable);

  /// The part of program memory that tells one program from another.
  static std::span<const std::uint8_t> used_part(std::span<const std::uint8_t> memory);

  Object object;
  std::optional<std::uint32_t> stack_base;  ///< What it first sets `sp` to.
  /// The locks that it names in a release, as the core numbers them.
  std::set<unsigned> released_locks;
  bool releases_others = false;  ///< By numbers that it computes, or is passed.

 private:
  void survey();
};

}  // namespace tilesim::binary
