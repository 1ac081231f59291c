#pragma once

#include <cstdint>
#include <systemc>

namespace tilesim::models::aie {

/// Cycles are what we report. The period only gives them a place on SystemC's time axis.
inline std::uint64_t ticks_per_cycle() {
  // Making a time is slow, and this one depends only on the kernel's time resolution.
  static constinit const sc_core::sc_simcontext* kernel = nullptr;
  static constinit std::uint64_t ticks = 0;
  if (kernel != sc_core::sc_get_curr_simcontext()) [[unlikely]] {
    kernel = sc_core::sc_get_curr_simcontext();
    ticks = sc_core::sc_time(1, sc_core::SC_NS).value();
  }
  return ticks;
}

inline sc_core::sc_time duration_of(std::uint64_t cycles) {
  return sc_core::sc_time::from_value(cycles * ticks_per_cycle());
}
inline std::uint64_t cycles_in(const sc_core::sc_time& time) {
  return time.value() / ticks_per_cycle();
}
inline std::uint64_t present_cycle() {
  return cycles_in(sc_core::sc_get_curr_simcontext()->time_stamp());
}

/// On a SystemC thread.
inline void spend(std::uint64_t cycles) {
  if (cycles != 0) sc_core::wait(duration_of(cycles));
}

}  // namespace tilesim::models::aie
