#pragma once

#include "models/aie/device.hpp"

namespace tilesim::models::aie {

/// What the array's parts take, in cycles where the name does not say otherwise. timing.cpp has
/// each device's figures, and their sources.
struct Timing {
  /// What all the shim tiles' channels can move together.
  struct Host {
    double read_bytes_per_cycle, write_bytes_per_cycle;
    double bytes_per_cycle;  ///< Of reads and writes.
  };

  unsigned clock_mhz;
  double dispatch_microseconds;  ///< From submit to wait, for a sequence that does nothing.
  Host host;
  unsigned stream_words_per_cycle;
  unsigned switch_hop, switch_exit;
  unsigned dma_fifo_words;
  unsigned channel_start, descriptor_setup, descriptor_chaining, memory_latency;
  std::array<unsigned, 2> shim_first_task, shim_later_task;  ///< By Direction.
  unsigned lock;
  unsigned cascade_depth;
  unsigned register_write;

  /// From submit to wait, for a dispatch of that many cycles.
  [[nodiscard]] double microseconds(std::uint64_t cycles) const {
    return dispatch_microseconds + static_cast<double>(cycles) / clock_mhz;
  }
};

}  // namespace tilesim::models::aie
