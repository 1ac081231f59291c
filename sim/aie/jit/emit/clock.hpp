#pragma once

#include <algorithm>
#include <bit>

#include "models/aie/bundle_bits.hpp"
#include "sim/aie/jit/emit/host_builder.hpp"
#include "sim/aie/jit/translate/host_module.hpp"
#include "sim/aie/jit/translate/merge_tallies.hpp"

namespace tilesim::jit {

/// Emits the host code that advances a core's clock, and the counters of its profile.
class ClockEmitter {
 public:
  /// At the top of a function.
  explicit ClockEmitter(HostBuilder& builder)
      : builder_(builder),
        clock_(builder.CreateLoad(builder.getPtrTy(), builder.field(offsetof(GuestState, clock)))),
        counts_(
            builder.CreateLoad(builder.getPtrTy(), builder.field(offsetof(GuestState, counts)))) {}

  void count(std::size_t counter, llvm::Value* times, std::uint32_t cycles_each) {
    add_to_tally(builder_, builder_.CreateConstGEP1_64(builder_.getInt64Ty(), counts_, counter),
                 times);
    add_to_tally(
        builder_, clock_,
        cycles_each == 1 ? times : builder_.CreateMul(times, builder_.getInt64(cycles_each)));
  }

  /// These bundles run once. Their cycles are counted apart.
  void issue(HostModule& host, std::vector<std::uint8_t> bundles) {
    using enum models::aie::BundleBit;
    std::uint64_t accesses = 0;
    for (const unsigned bits : bundles)
      accesses += std::popcount(bits & (issues_load | issues_store));
    if (accesses != 0)
      add_to_tally(builder_, field(offsetof(models::aie::Clock, accesses)),
                   builder_.getInt64(accesses));
    trace(host, std::move(bundles), builder_.getInt64(1));
  }

  /// Tells a traced core's array what these bundles hold, and how many times they run.
  void trace(HostModule& host, std::vector<std::uint8_t> bundles, llvm::Value* times) {
    if (!host.is_traced || std::ranges::all_of(bundles, std::logical_not())) return;
    Site& site = host.add_site({});
    site.bundles = std::move(bundles);
    builder_.call<&Machine::trace_bundles>(site, {times});
  }

  /// Lets the rest of the simulation catch up, if the core is far ahead.
  void watch_the_horizon(const Site& site) {
    llvm::Value* limit = horizon();
    builder_.when(builder_.CreateICmpUGT(as_tally(load(clock_)), limit),
                  [&] { builder_.call<&Machine::synchronise>(site); });
  }
  llvm::Value* cycles_to_the_horizon() {
    llvm::Value* limit = horizon();
    return builder_.CreateBinaryIntrinsic(llvm::Intrinsic::usub_sat, limit, load(clock_));
  }

 private:
  llvm::Value* field(std::size_t offset) {
    return builder_.CreatePtrAdd(clock_, builder_.getInt64(offset));
  }
  llvm::LoadInst* load(llvm::Value* from) {
    return builder_.CreateLoad(builder_.getInt64Ty(), from);
  }
  llvm::Value* horizon() { return load(field(offsetof(models::aie::Clock, horizon))); }

  HostBuilder& builder_;
  llvm::Value* clock_;
  llvm::Value* counts_;
};

}  // namespace tilesim::jit
