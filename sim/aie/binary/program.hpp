#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "isa/aie/encoding/bundle.hpp"
#include "sim/aie/binary/places.hpp"

namespace tilesim::binary {

/// Machine code that has been linked. It points into its objects.
struct Program {
  /// A section of code, with its relocations applied.
  struct Piece {
    const Object* object;
    const Section* section;
    std::vector<std::uint8_t> bytes;
  };

  aie::Architecture target{};
  // Each by its address.
  std::map<std::uint32_t, Piece> pieces;
  std::map<std::uint32_t, std::string> functions;
  std::map<std::uint32_t, std::string> routines;  ///< That a source or tilesim supplies.

  std::map<std::string, std::uint32_t> entries;  ///< What the host or compiled code may call.
  std::set<std::uint32_t> taken_addresses;       ///< Of code, and held by data or a relocation.
  std::map<const Object*, Places> places;

  /// From that address to the end of its piece. Empty where there is no code.
  [[nodiscard]] std::span<const std::uint8_t> code_at(std::uint32_t address) const;
  [[nodiscard]] std::optional<aie::encoding::Bundle> decode(std::uint32_t address) const;
  /// The address that lies so many bundles further on.
  [[nodiscard]] std::uint32_t skip(std::uint32_t address, unsigned bundles) const;
  [[nodiscard]] std::uint32_t end() const;
  [[nodiscard]] std::uint32_t code_bytes() const;

  /// As Places has them.
  [[nodiscard]] SourceLocation place_of(std::uint32_t address) const;
  [[nodiscard]] SourceLocation source_of(std::uint32_t address) const;
  /// Empty before the first.
  [[nodiscard]] std::string function_at(std::uint32_t address) const;
};

}  // namespace tilesim::binary
