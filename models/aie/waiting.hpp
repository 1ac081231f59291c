#pragma once

#include <systemc>

#include "models/aie/activity.hpp"

// Time in cycles, for SystemC threads.
namespace tilesim::models::aie {

/// Cycles are what we report. The period only gives them a place on SystemC's time axis.
inline sc_core::sc_time cycle_period() {
  // Making one is slow, and it depends only on the kernel's time resolution.
  static const sc_core::sc_simcontext* kernel = nullptr;
  static sc_core::sc_time period;
  if (kernel != sc_core::sc_get_curr_simcontext()) {
    kernel = sc_core::sc_get_curr_simcontext();
    period = {1, sc_core::SC_NS};
  }
  return period;
}

inline sc_core::sc_time duration_of(std::uint64_t cycles) {
  return sc_core::sc_time::from_value(cycles * cycle_period().value());
}
inline std::uint64_t cycles_in(const sc_core::sc_time& time) {
  return time.value() / cycle_period().value();
}
inline std::uint64_t present_cycle() { return cycles_in(sc_core::sc_time_stamp()); }

inline void spend(std::uint64_t cycles) {
  if (cycles != 0) sc_core::wait(duration_of(cycles));
}

/// Waits until `is_ready`, which only `change` can bring about, and books the time to `cause`.
template <class Condition>
void stall_until(const Condition& is_ready, const sc_core::sc_event& change, Activity& activity,
                 Activity::State cause) {
  if (is_ready()) return;
  activity.enter(cause, present_cycle());
  while (!is_ready()) sc_core::wait(change);
  activity.enter(Activity::State::busy, present_cycle());
}

}  // namespace tilesim::models::aie
