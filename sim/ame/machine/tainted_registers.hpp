#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "isa/ame/outcome.hpp"
#include "sim/report/finding.hpp"

namespace tilesim {

/// Taint tracking for matrix registers. The result of a suspect instruction is followed from
/// register to register, and raises a finding only if it reaches memory or an x register.
class TaintedRegisters {
 public:
  struct Cause {
    const Trap* trap;
    std::uint64_t pc;
    std::string_view what;  ///< Follows the instruction, in a message.
  };

  /// Takes each instruction that completes. Returns the cause, if tainted data leaves the unit.
  std::optional<Cause> observe(const ame::Outcome& outcome, std::uint64_t pc);

 private:
  // Bit and element i are M register i, and 32 + i are accumulator i.
  std::uint64_t unread_ = 0;  // They hold data that nothing has read yet.
  std::uint64_t tainted_ = 0;
  std::array<Cause, 64> causes_ = {};
};

}  // namespace tilesim
