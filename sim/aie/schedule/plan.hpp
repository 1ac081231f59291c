#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "sim/aie/schedule/frame.hpp"
#include "sim/aie/schedule/instruction.hpp"
#include "sim/clang/llvm_fwd.hpp"
#include "sim/run/loop_report.hpp"
#include "sim/run/profile.hpp"

namespace tilesim::schedule {

/// Some of a Charge's cycles, with the line, the cause and the loop that the profile puts them down
/// to.
struct Share {
  SourceLocation place;
  Cause cause;
  std::uint32_t cycles;
  std::optional<std::size_t> loop;  ///< The innermost one, as an index into Plan::loops.
};

/// The cycles of a straight run of code, which ends with its block, a call or an event.
struct Charge {
  std::uint32_t cycles = 0;
  std::vector<Share> shares;  ///< They add up to `cycles`.
  /// The models::aie::BundleBits of each cycle. A pipelined loop has those of its steady state.
  std::vector<std::uint8_t> bundles;
};

/// An access whose bundle also holds accesses that come before it in their block. It stalls for a
/// cycle whenever one of those went to its bank. A wide access can have an entry for each piece.
struct SharedBundle {
  const llvm::Instruction* access;
  std::vector<const llvm::Instruction*> earlier;
};

/// The instructions that a LoopReport lists by name, each with the slot that it was given. Their IR
/// is gone.
struct LoopCode {
  std::vector<MachineInstruction> body, chain;
};

/// What we predict that Peano makes of one function: its frame, its code size and its schedules.
struct Plan {
  Frame frame;
  std::uint32_t code_bytes = 0;
  std::set<std::string> routines;   ///< What it calls and the sources do not define.
  std::vector<LoopReport> loops;    ///< Outer before inner.
  std::vector<LoopCode> loop_code;  ///< One for each of `loops`.
  /// The cycles that a run adds to its clock just before each of these instructions.
  std::unordered_map<const llvm::Instruction*, Charge> charges;
  std::vector<SharedBundle> shared_bundles;
};

/// `max_stages` is Peano's --aie-pipeliner-max-stagecount.
Plan plan_function(llvm::Function& function, aie::Architecture target, unsigned max_stages);

}  // namespace tilesim::schedule
