#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "isa/ame/outcome.hpp"
#include "sim/report/finding.hpp"

namespace tilesim {

/// Follows the data of a matrix instruction that hardly did what was meant, from register to
/// register. It comes to a finding only if it reaches memory or an x register.
class SpoiltRegisters {
 public:
  struct Cause {
    const Trap* trap;
    std::uint64_t pc;
    std::string_view what;  ///< Follows the instruction, in a message.
  };

  /// Takes each instruction that completes. Returns the cause, if spoilt data leaves the unit.
  std::optional<Cause> observe(const ame::Outcome& outcome, std::uint64_t pc);

 private:
  // Bit and element i are M register i, and 32 + i are accumulator i.
  std::uint64_t unread_ = 0;  // They hold data that nothing has read yet.
  std::uint64_t spoilt_ = 0;
  std::array<Cause, 64> causes_ = {};
};

}  // namespace tilesim
