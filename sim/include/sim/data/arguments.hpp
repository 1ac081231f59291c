#pragma once

#include <variant>

#include "sim/data/array.hpp"

// What a function is called with, on either machine.
namespace tilesim {

/// A number for a scalar parameter. It must fit that parameter's type.
using Scalar = std::variant<std::int64_t, std::uint64_t, double>;

struct Buffer {
  enum class Role {
    in,     ///< `data` holds a tile for each call.
    param,  ///< Every call sees `data`.
    out,    ///< `data` gives the type and size of a tile, which is poisoned before each call.
    inout,  ///< Starts as `data`, and persists across calls.
  };

  Role role;
  Array data;
  std::uint32_t offset = 0;  ///< How far it lies past a 64-byte boundary.
  std::optional<unsigned> bank = {};
  std::optional<std::uint64_t> valid = {};  ///< How many leading elements an `out` must write.
};

/// The buffer of an earlier argument, counted from 0 across all steps.
struct SameBuffer {
  std::size_t index;
  std::uint32_t offset = 0;
};

using Argument = std::variant<Scalar, Buffer, SameBuffer>;

struct Step {
  std::size_t entry = 0;  ///< Its index among the entries that were built.
  std::vector<Argument> arguments;
};

/// What outputs hold before a call. It is upstream's value.
inline constexpr std::uint8_t poison_byte = 0x55;

}  // namespace tilesim
