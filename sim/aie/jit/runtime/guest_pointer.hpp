#pragma once

#include <cstdint>

#include "isa/aie/context.hpp"
#include "models/aie/memory_map.hpp"

// A guest pointer travels as 64 bits, of which the kernel can see the low 20:
//
//   63        48 47              32 31  30     20 19      0
//   object size | object's offset | 1 | zeros    | address
//
// The object is the buffer, global or local that the pointer was made from, so a stray access is
// caught even when it lands in a neighbour. A size of 0 means that the object is unknown, as it is
// for an address that is made up from numbers. Bit 31 keeps a step backwards from borrowing.
namespace tilesim::jit {

inline constexpr unsigned object_size_shift = 48;
inline constexpr unsigned object_offset_shift = 32;
inline constexpr std::uint64_t borrow_stop = std::uint64_t{1} << 31;

/// A range of tile addresses.
struct Extent {
  std::uint32_t begin = 0;
  std::uint32_t size = 0;

  [[nodiscard]] constexpr std::uint32_t end() const { return begin + size; }
  [[nodiscard]] constexpr bool contains(Extent inner) const {
    return inner.begin >= begin && inner.end() <= end();
  }
};

inline constexpr Extent data_memory{models::aie::data_memory_base, models::aie::data_memory_bytes};

/// A core in an array also reaches three neighbours' memories, which lie just below its own.
inline constexpr Extent neighbourhood{data_memory.begin - 3 * data_memory.size,
                                      4 * data_memory.size};

/// Each bank of the address space is a bit, so that a word holds a set of them.
constexpr std::uint64_t bank_bit(aie::Pointer pointer) {
  return std::uint64_t{1} << (pointer.bits & aie::Pointer::address_mask) / models::aie::bank_bytes;
}

constexpr aie::Pointer pointer_to(Extent object) {
  return {std::uint64_t{object.size} << object_size_shift |
          std::uint64_t{object.begin % data_memory.size} << object_offset_shift | borrow_stop |
          object.begin};
}

constexpr aie::Pointer with_no_object(std::uint32_t address) { return {borrow_stop | address}; }

constexpr Extent object_of(aie::Pointer pointer) {
  const std::uint32_t address = pointer.bits & aie::Pointer::address_mask;
  const std::uint32_t memory = neighbourhood.contains({address, 1})
                                   ? address - address % data_memory.size
                                   : data_memory.begin;
  return {memory + static_cast<std::uint16_t>(pointer.bits >> object_offset_shift),
          static_cast<std::uint32_t>(pointer.bits >> object_size_shift)};
}

}  // namespace tilesim::jit
