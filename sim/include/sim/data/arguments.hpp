#pragma once

#include <map>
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

/// The buffer of an earlier argument, or of one in another phase, counted from 0 across all steps.
struct SameBuffer {
  std::size_t index;
  std::uint32_t offset = 0;
};

using Argument = std::variant<Scalar, Buffer, SameBuffer>;

struct Step {
  enum class Phase {
    first,  ///< Once, before all the calls. Each of its buffers has one tile.
    each,   ///< Once for each of the calls.
    last,   ///< Once, after all the calls. Each of its buffers has one tile.
  };

  std::size_t entry = 0;  ///< Its index among the entries that were built.
  std::vector<Argument> arguments;
  Phase phase = Phase::each;
  /// For machine code, by argument. A scalar that is not here is an int32, or a float32.
  std::map<std::size_t, ElementType> scalar_types = {};
};

inline constexpr std::uint32_t max_calls = 1 << 20;

/// What a series of calls wrote, and how long each took.
struct CallRecord {
  /// Each `out` with the tiles of all calls, and each `inout` as it ended, by argument index.
  std::map<std::size_t, Array> outputs;
  std::vector<std::uint64_t> cycles;  ///< Predicted, for each call of each step, as they ran.
  std::vector<std::size_t> callees;   ///< The entry of each of those calls.
  bool stopped = false;               ///< An error kept the run from reaching its end.
};

/// What outputs hold before a call. It is upstream's value.
inline constexpr std::uint8_t poison_byte = 0x55;

}  // namespace tilesim
