#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "isa/ame/element.hpp"

namespace tilesim::ame {

static_assert(std::endian::native == std::endian::little, "Elements are copied as host integers.");

/// Squares of one type, one after another and each row by row, in a register file.
struct Operand {
  Datatype type;
  std::span<std::uint8_t> bytes;

  [[nodiscard]] std::size_t size() const { return bytes.size() * 8 / type.bits(); }

  [[nodiscard]] Bits get(std::size_t index) const {
    if (type.bits() == 4) return bytes[index / 2] >> (index % 2 * 4) & 15;
    Bits bits = 0;
    std::memcpy(&bits, &bytes[index * type.bits() / 8], type.bits() / 8);
    return bits;
  }

  void set(std::size_t index, Bits bits) const {
    if (type.bits() == 4) {
      const unsigned shift = index % 2 * 4;
      bytes[index / 2] = (bytes[index / 2] & ~(15 << shift)) | bits << shift;
    } else {
      std::memcpy(&bytes[index * type.bits() / 8], &bits, type.bits() / 8);
    }
  }

  /// A copy, which stays as it is when an overlapping destination is written.
  [[nodiscard]] std::vector<Bits> snapshot() const {
    std::vector<Bits> elements(size());
    for (std::size_t i = 0; i < elements.size(); ++i) elements[i] = get(i);
    return elements;
  }
};

/// The lines of a square that an instruction works within.
enum class Lines { rows, columns };

constexpr std::size_t index_in(Lines lines, unsigned tile, unsigned line, unsigned position) {
  return lines == Lines::rows ? line * tile + position : position * tile + line;
}

}  // namespace tilesim::ame
