#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/source_location.hpp"

namespace tilesim {

/// The issue slots, in the order of their bits in aie::slot.
inline constexpr std::array<const char*, 6> slot_names{"lda", "ldb", "st", "alu", "mv", "vec"};

struct ScheduledInstruction {
  /// A row of the operation table, an LLVM opcode, or "move", "spill", "reload", "call NAME".
  /// Fused instructions join their names with '+', as in "load+ups".
  std::string name;
  SourceLocation place;
  unsigned cycle = 0;  ///< From the start of its iteration. Its stage is cycle / ii.
  unsigned slot = 0;   ///< An index into slot_names.
};

/// What keeps a loop from a lower II.
struct Bound {
  enum class Kind {
    slot,          ///< One slot, or the pair of load slots, is busy in every bundle.
    recurrence,    ///< An iteration needs a value from the one before.
    alias,         ///< A load must wait for an earlier iteration's store, which may hit its bytes.
    missing_hint,  ///< Too few trips are promised for the iterations to overlap further.
    stage_cap,     ///< The pipeliner allows no more stages.
    registers,     ///< More overlap would need more registers.
    too_large,     ///< Its least II is over the pipeliners' caps.
    disabled,      ///< A pragma turns pipelining off, or sets the II.
    call,          ///< It calls a function or a runtime routine.
    uncounted,     ///< Its trips are not known when it begins.
    branches,      ///< Its body is more than one block.
    outer,         ///< It holds another loop.
    scheduled,     ///< It came as machine code, which does not say why a slot is left idle.
  };

  Kind kind = Kind::slot;
  std::string explanation;                       ///< A clause in lower case, with the figures.
  std::vector<ScheduledInstruction> chain = {};  ///< Round a recurrence or an alias.
};

/// The predicted schedule of one loop of the optimised program.
struct LoopReport {
  enum class Pipeliner { none, before_allocation, after_allocation };

  std::string function;  ///< Its symbol.
  std::string block;     ///< The header's name in the IR.
  SourceLocation place;
  unsigned depth = 1;

  std::optional<std::uint32_t> trips;        ///< When constant.
  std::optional<std::uint32_t> least_trips;  ///< Constant, or promised by a pragma.
  bool is_zero_overhead = false;
  Pipeliner pipeliner = Pipeliner::none;
  Bound bound;

  /// Bundles a trip. Of several blocks, it is their sum, less those of inner loops.
  unsigned ii = 0;
  unsigned stages = 1;
  unsigned resource_ii = 0;
  unsigned recurrence_ii = 0;
  unsigned prologue_bundles = 0;
  unsigned epilogue_bundles = 0;
  unsigned code_bytes = 0;

  std::vector<ScheduledInstruction> instructions;  ///< By cycle, less those of inner loops.
  /// Then its bundles are counted and not predicted, and its stages are not known.
  bool is_machine_code = false;
  /// The IIs between which Peano's is likely to lie. Both are 0 unless it is one predicted block.
  unsigned lowest_ii = 0, highest_ii = 0;

  /// Whether its slots or a recurrence allow no less.
  [[nodiscard]] bool is_at_hard_bound() const { return highest_ii != 0 && lowest_ii == highest_ii; }
};

/// A loop pragma of the user's that the optimiser could not honour.
struct FailedPragma {
  SourceLocation loop;
  std::string message;  ///< LLVM's own, as -Wpass-failed prints it.
};

}  // namespace tilesim
