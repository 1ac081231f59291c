#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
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
    return with_host_integer([&](auto element) -> Bits {
      std::memcpy(&element, &bytes[index * sizeof element], sizeof element);
      return element;
    });
  }

  void set(std::size_t index, Bits bits) const {
    if (type.bits() == 4) {
      const unsigned shift = index % 2 * 4;
      bytes[index / 2] = (bytes[index / 2] & ~(15 << shift)) | bits << shift;
    } else {
      with_host_integer([&](auto element) {
        element = bits;
        std::memcpy(&bytes[index * sizeof element], &element, sizeof element);
      });
    }
  }

  /// A copy, which stays as it is when an overlapping destination is written.
  [[nodiscard]] std::vector<Bits> snapshot() const {
    std::vector<Bits> elements(size());
    for (std::size_t i = 0; i < elements.size(); ++i) elements[i] = get(i);
    return elements;
  }

 private:
  /// Calls `visit` with an integer as wide as an element, which makes a copy one instruction.
  template <class Visit>
  std::invoke_result_t<Visit, Bits> with_host_integer(Visit visit) const {
    switch (type.bits()) {
      case 8: return visit(std::uint8_t{});
      case 16: return visit(std::uint16_t{});
      case 32: return visit(std::uint32_t{});
      case 64: return visit(std::uint64_t{});
      default: return visit(Bits{});
    }
  }
};

/// The lines of a square that an instruction works within.
enum class Lines { rows, columns };

constexpr std::size_t index_in(Lines lines, unsigned tile, unsigned line, unsigned position) {
  return lines == Lines::rows ? line * tile + position : position * tile + line;
}

}  // namespace tilesim::ame
