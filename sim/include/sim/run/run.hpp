#pragma once

#include <cstdint>
#include <iosfwd>
#include <map>
#include <optional>
#include <vector>

#include "isa/aie/modes.hpp"
#include "sim/data/arguments.hpp"
#include "sim/report/call_results.hpp"
#include "sim/run/kernel.hpp"
#include "sim/run/profile.hpp"

namespace tilesim {

struct RunRequest {
  /// Called in order on one core: the `first` ones, the rest `calls` times over, the `last` ones.
  std::vector<Step> steps = {};
  std::uint32_t calls = 1;

  std::optional<aie::Rounding> rounding = {};  ///< Empty for the reset mode, which nobody chose.
  aie::Saturation saturation = aie::Saturation::none;
  std::uint32_t stack_bytes = 1024;
  std::uint64_t max_cycles = 10'000'000'000;  ///< Of the whole run.
  std::ostream* output = nullptr;             ///< For the kernel's printf.
};

struct RunResult : CallResults {
  std::vector<std::uint64_t> intervals;  ///< Predicted, from each event0() to the next event1().
  std::vector<std::uint64_t> bundles;    ///< With machine code: `cycles` less their stalls.
  Profile profile;                       ///< Divides the sum of `cycles`.
  std::uint64_t stack_bytes = 0;         ///< The deepest that the frames reached.
  std::vector<Clamps> clamps;            ///< The line with the most first.
};

/// Runs a kernel on a tile fresh from reset. Throws BadRequest before anything has run.
RunResult run(const Kernel& kernel, const RunRequest& request);

}  // namespace tilesim
