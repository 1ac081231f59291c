// The registers that machine code names, and how they overlap.
#pragma once

#include <bitset>
#include <cstdint>
#include <string>
#include <vector>

namespace tilesim::aie::encoding {

enum class File : std::uint8_t {
  scalar,         ///< r, and its pairs.
  pointer,        ///< p
  modifier,       ///< m
  size,           ///< dn
  stride,         ///< dj
  count,          ///< dc
  descriptor_2d,  ///< d: a modifier, a size, a stride and a count.
  descriptor_3d,  ///< Two of those.
  shift,          ///< s
  vector,         ///< w, x and y.
  accumulator,    ///< am, bm, cm and dm.
  mask,           ///< q
  sparse,         ///< A vector with its mask.
  exponent,       ///< e
  block,          ///< A vector with its exponents, and perhaps its mask.
  fifo,           ///< The state of a load or store FIFO.
  control,        ///< The modes.
  status,         ///< The flags.
  special,        ///< sp, lr, the loop registers and the like.
};

/// One bit for each register that has no parts.
using RegisterUnits = std::bitset<256>;

struct MachineRegister {
  std::string name;
  File file;
  unsigned number;  ///< 3 for x3 and for wl3.
  unsigned bits;
  std::vector<const MachineRegister*> parts;  ///< Lowest first.
  RegisterUnits units;

  [[nodiscard]] bool overlaps(const MachineRegister& other) const {
    return (units & other.units).any();
  }
};

/// The register that each value of a field names. Null where it names none.
using RegisterClass = std::vector<const MachineRegister*>;

}  // namespace tilesim::aie::encoding
