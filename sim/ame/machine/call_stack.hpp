#pragma once

#include <optional>
#include <unordered_map>

#include "isa/riscv/hart.hpp"
#include "sim/ame/machine/debug_info.hpp"
#include "sim/ame/machine/frame_layout.hpp"
#include "sim/riscv/program.hpp"

namespace tilesim {

/// Walks the frames of a hart that is about to execute, or has just executed, a load or a store.
/// A walk ends at code that has no sized symbol, or whose frame cannot be made out.
class CallStack {
 public:
  CallStack(const RiscvProgram& program, DebugInfo& debug, const riscv::Hart& hart, riscv::Ram ram);

  /// The local variable at that address, or else its frame. Variables may share a place, and then
  /// one that holds all those bytes is preferred.
  std::optional<MemoryObject> find(std::uint64_t pc, std::uint64_t address, std::uint64_t bytes);
  /// `pc`, or if that is in a library, the call that led there.
  std::uint64_t users_pc(std::uint64_t pc);

 private:
  /// What holds whenever the hart is at one instruction.
  struct Site {
    std::string_view function;
    FrameLayout layout;
    std::optional<std::vector<DebugInfo::Local>> locals = {};  // Read when first needed.
  };

  struct Frame {
    Site* site;
    std::uint64_t pc;  // In a caller, the last byte of the call.
    std::uint64_t sp, top;
    std::optional<std::uint64_t> s0;
  };

  std::optional<Frame> frame_at(std::uint64_t pc, std::uint64_t sp,
                                std::optional<std::uint64_t> s0);
  std::optional<Frame> innermost(std::uint64_t pc);
  std::optional<Frame> caller_of(const Frame& frame);
  MemoryObject object_in(const Frame& frame, std::uint64_t address, std::uint64_t bytes);

  const RiscvProgram& program_;
  DebugInfo& debug_;
  const riscv::Hart& hart_;
  riscv::Ram ram_;
  std::uint64_t stack_top_;
  std::unordered_map<std::uint64_t, std::unordered_map<std::uint64_t, FrameLayout>> functions_;
  std::unordered_map<std::uint64_t, std::optional<Site>> sites_;
};

}  // namespace tilesim
