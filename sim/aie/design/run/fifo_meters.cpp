#include "sim/aie/design/run/fifo_meters.hpp"

#include <algorithm>

namespace tilesim::design {

using models::aie::Occupancy;
using models::aie::OccupancyMeter;

FifoMeters::FifoMeters(const Design& design) : design_(design) {
  for (const LoweredFifo& fifo : design.fifos) {
    for (const LoweredFifo::End& end : fifo.ends) {
      if (end.locks.empty() || !meter_of_.emplace(end.locks, meters_.size()).second) continue;
      std::vector<OccupancyMeter::Part> parts;
      parts.reserve(end.locks.size());
      for (const auto& [empty, full] : end.locks)
        parts.push_back({design.locks[empty].id(), design.locks[full].id()});
      meters_.emplace_back(std::move(parts), end.depth, end.repeats);
    }
  }
}

void FifoMeters::take(std::vector<ObjectFifo>& fifos) {
  std::vector<Occupancy> measured(meters_.size());
  std::ranges::transform(meters_, measured.begin(), &OccupancyMeter::take);
  for (const auto& [name, place, ends] : design_.fifos) {
    fifos.push_back({name, std::string(design_.name), {}});
    for (const LoweredFifo::End& end : ends) {
      fifos.back().ends.push_back(
          {.tile = end.tile,
           .produces = &end == ends.data(),
           .port = end.port,
           .pool = end.pool,
           .depth_asked = end.depth_asked,
           .depth = end.depth,
           .object_bytes = static_cast<std::uint64_t>(end.object_bytes),
           .occupancy = end.locks.empty() ? Occupancy() : measured[meter_of_.at(end.locks)]});
    }
  }
}

}  // namespace tilesim::design
