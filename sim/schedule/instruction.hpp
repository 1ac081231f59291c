#pragma once

#include <cstdint>
#include <vector>

#include "isa/aie/operation.hpp"

namespace llvm {
class Instruction;
}

namespace tilesim::schedule {

/// One machine instruction, as far as timing needs to know it.
struct MachineInstruction {
  enum class Kind {
    plain,
    load,
    store,
    narrow_store,  ///< 8 or 16 bits: a read, a merge and a write.
    reads_modes,
    sets_modes,
    event,
    call,
    jump,
  };

  /// A value from earlier in the same block.
  struct Input {
    unsigned producer;
    bool is_accumulator = false;
  };

  const llvm::Instruction* origin;
  aie::Issue issue;
  Kind kind = Kind::plain;
  std::vector<Input> inputs = {};
  bool is_live_out = false;
  std::uint32_t callee_cycles = 0;  ///< Of a runtime routine, which has no blocks of its own.

  /// Nothing moves across these.
  [[nodiscard]] bool ends_region() const { return kind >= Kind::event; }
};

}  // namespace tilesim::schedule
