#pragma once

#include <iosfwd>
#include <optional>
#include <span>
#include <vector>

#include "models/aie/program.hpp"
#include "sim/execute/console.hpp"
#include "sim/execute/guest_memory.hpp"
#include "sim/execute/guest_state.hpp"

namespace tilesim::execute {

/// Thrown through the guest's frames when it cannot go on. The finding has been raised.
struct Stop {};

struct Limits {
  std::uint32_t stack_bytes;
  std::uint64_t max_cycles;
};

/// Everything that a kernel's host code cannot do by itself, on behalf of one core.
class Machine {
 public:
  /// More marked intervals than this are counted in `cycles` but not listed.
  static constexpr std::size_t max_intervals = 1 << 20;

  Machine(models::aie::CoreServices& core, aie::Architecture target, std::vector<Region> regions,
          Limits limits, std::ostream* output, report::FindingLog& log);

  /// Runs one call, or throws Stop. `place` is where the function is defined.
  void call(EntryPoint entry, std::span<const std::uint64_t> arguments,
            const SourceLocation& place);

  /// Of the latest call: from its first event0() to its last event1(), or else the whole of it.
  [[nodiscard]] std::uint64_t call_cycles() const;
  [[nodiscard]] const std::vector<std::uint64_t>& intervals() const { return intervals_; }
  [[nodiscard]] std::uint64_t stack_peak() const { return stack_peak_; }

  /// Raises what can only be told at the end of a run.
  void finish();

  GuestMemory& memory() { return memory_; }
  Console& console() { return console_; }
  void charge(std::uint64_t cycles) { state_.clock->cycle += cycles; }
  void assume(const Site& site, const char* rule);

  // The services that host code calls. Arguments beyond the site are in GuestState.
  std::uint64_t locate(const Site& site);
  std::uint64_t issue(const Site& site);
  std::uint64_t call_library(const Site& site);
  std::uint64_t grow_stack(const Site& site);
  std::uint64_t synchronise(const Site& site);
  std::uint64_t signal_event(const Site& site);
  std::uint64_t leave_loop(const Site& site);
  std::uint64_t enter_restrict_scope(const Site& site);
  std::uint64_t spring_trap(const Site& site);

 private:
  void check_cycle_limit(const SourceLocation& place);
  void report_mode_leaks(const aie::Modes& before);

  models::aie::CoreServices& core_;
  Limits limits_;
  report::FindingLog& log_;
  GuestMemory memory_;
  Console console_;
  aie::Context context_;
  GuestState state_;

  std::uint64_t call_start_ = 0;
  std::optional<std::uint64_t> first_event0_, open_event0_, last_event1_;
  std::vector<std::uint64_t> intervals_;

  std::uint64_t stack_peak_ = 0;
  const Site* first_overflow_ = nullptr;
  const Site* rounding_setter_ = nullptr;
  const Site* saturation_setter_ = nullptr;
};

}  // namespace tilesim::execute
