// One kernel in each of the ways that its operations can run.
#pragma once

#include <functional>

#include "isa/aie/operation.hpp"
#include "tests/support/guest.hpp"

namespace tilesim::test {

class EveryWay {
 public:
  using Run = std::function<Outcome(const Guest&)>;

  explicit EveryWay(const BuildRequest& request);

  /// Requires the words, cycles, profile and findings of the lane functions, and returns those.
  Outcome require_same(const Run& run) const;  // NOLINT(modernize-use-nodiscard)

  Guest general;    ///< The lane functions alone.
  Guest stubs;      ///< One shortcut at a time, with precise checks.
  Guest optimised;  ///< Runs of shortcuts with coarse checks, and else the lane functions.
};

/// How often a run reaches the function of that row, or of any row.
unsigned general_calls(const Guest& guest, const EveryWay::Run& run,
                       std::optional<aie::Opcode> row = {});

}  // namespace tilesim::test
