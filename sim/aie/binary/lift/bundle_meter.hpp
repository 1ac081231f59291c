#pragma once

#include "sim/aie/binary/lift/core_builder.hpp"
#include "sim/aie/jit/emit/clock.hpp"

namespace tilesim::binary {

/// Charges a cycle for each bundle, and one for each stall. A straight run of bundles is paid for
/// at once, when something is about to look at the clock.
class BundleMeter {
 public:
  /// `first_loop` is the index that the counters give the survey's first.
  BundleMeter(CoreBuilder& ir, jit::ProfileCounters& counters, std::size_t first_loop)
      : ir_(ir), clock_(ir), counters_(counters), first_loop_(first_loop) {}

  void add(const aie::encoding::Bundle& bundle, std::uint32_t address);
  /// Pays for the bundles so far.
  void settle();
  /// These guest pointers are used in one cycle, which takes as long as its busiest bank.
  void meet_in_banks(llvm::ArrayRef<Value*> pointers);
  /// Returns the counter to which the routine adds the cycles that depend on its data.
  std::size_t spend_in_routine(std::uint32_t cycles);
  /// Lets the rest of the simulation catch up, if the core is far ahead.
  void watch_the_horizon() { clock_.watch_the_horizon(ir_.add_site()); }

 private:
  [[nodiscard]] schedule::Share share_at(std::uint32_t address, Cause cause) const;

  CoreBuilder& ir_;
  jit::ClockEmitter clock_;
  jit::ProfileCounters& counters_;
  std::size_t first_loop_;
  schedule::Charge owed_;
  std::uint32_t multiplies_ = 0;
};

}  // namespace tilesim::binary
