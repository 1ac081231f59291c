#pragma once

#include "sim/aie/design/lower/design.hpp"
#include "sim/design/design_result.hpp"

namespace tilesim::design {

/// Measures the occupancy of a design's object FIFOs. Ends with the same locks share a meter.
class FifoMeters {
 public:
  explicit FifoMeters(const Design& design);

  /// For the array to feed.
  std::span<models::aie::OccupancyMeter> meters() { return meters_; }
  /// Appends each FIFO, with its occupancy since the last call.
  void take(std::vector<ObjectFifo>& fifos);

 private:
  const Design& design_;
  std::vector<models::aie::OccupancyMeter> meters_;
  std::map<std::vector<LoweredFifo::LockPair>, std::size_t> meter_of_;
};

}  // namespace tilesim::design
