#pragma once

#include "models/aie/arbiter.hpp"
#include "models/aie/stream_input.hpp"
#include "models/aie/stream_switches.hpp"

namespace tilesim::models::aie {

/// All that lies between the senders and the receivers of streams.
struct Interconnect {
  explicit Interconnect(const Device& device) : timing(device.timing()), switches(device) {}

  /// Call this after each change of the switches.
  void reconfigure() {
    ++generation;
    reconfigured.wake_all();
  }

  const Timing& timing;
  StreamSwitches switches;
  std::map<Port, StreamInput*> inputs;
  std::map<ArbiterId, Arbiter> arbiters;
  Traffic traffic;  ///< Senders point into it, so nothing is ever erased.
  std::uint64_t generation = 0;
  WaitList reconfigured;
  std::array<std::uint32_t, 4096> scratch;  ///< For words between a source and its sinks.
};

}  // namespace tilesim::models::aie
