#pragma once

#include <algorithm>
#include <cstdint>
#include <iosfwd>
#include <map>
#include <optional>
#include <variant>
#include <vector>

#include "isa/aie/modes.hpp"
#include "sim/data/array.hpp"
#include "sim/report/coverage.hpp"
#include "sim/report/finding.hpp"
#include "sim/report/profile.hpp"
#include "sim/run/kernel.hpp"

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
  std::size_t entry = 0;  ///< Its index in Kernel::entries().
  std::vector<Argument> arguments;
};

struct RunRequest {
  static constexpr std::uint32_t max_calls = 1 << 20;

  /// Called in order, on one core, `calls` times over.
  std::vector<Step> steps = {};
  std::uint32_t calls = 1;
  std::optional<std::size_t> setup = {};  ///< An entry with no parameters, called once beforehand.

  std::optional<aie::Rounding> rounding = {};  ///< Empty for the reset mode, which nobody chose.
  aie::Saturation saturation = aie::Saturation::none;
  std::uint32_t stack_bytes = 1024;
  std::uint64_t max_cycles = 10'000'000'000;  ///< Of the whole run.
  std::ostream* output = nullptr;             ///< For the kernel's printf.
};

struct RunResult {
  /// Each `out` with the tiles of all calls, and each `inout` as it ended, by argument index.
  std::map<std::size_t, Array> outputs;
  std::vector<std::uint64_t> cycles;     ///< Predicted, for each call of each step, in order.
  std::vector<std::uint64_t> intervals;  ///< Predicted, from each event0() to the next event1().
  Profile profile;                       ///< Divides the sum of `cycles`.
  std::uint64_t stack_bytes = 0;         ///< The deepest that the frames reached.
  bool stopped = false;                  ///< An error kept the run from reaching its end.
  std::vector<Finding> findings;
  std::vector<Clamps> clamps;  ///< The line with the most first.
  Coverage coverage;           ///< Empty unless the kernel was built to record lines.

  [[nodiscard]] std::size_t error_count() const {
    return std::ranges::count(findings, Severity::error,
                              [](const Finding& finding) { return finding.trap.severity; });
  }
};

/// What outputs hold before a call. It is upstream's value.
inline constexpr std::uint8_t poison_byte = 0x55;

/// Runs a kernel on a tile fresh from reset. Throws BadRequest before anything has run.
RunResult run(const Kernel& kernel, const RunRequest& request);

/// Throws BadRequest unless that is how many parameters the function has.
void check_argument_count(const Signature& entry, std::size_t count);

}  // namespace tilesim
