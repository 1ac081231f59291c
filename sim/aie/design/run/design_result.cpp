#include "sim/design/design_result.hpp"

#include <algorithm>

#include "models/aie/timing.hpp"

namespace tilesim {

using models::aie::Direction;

unsigned ObjectFifo::depth_asked() const {
  return std::ranges::max(ends, {}, &End::depth_asked).depth_asked;
}

const models::aie::Device& DesignResult::device() const {
  return target == models::aie::npu1.architecture ? models::aie::npu1 : models::aie::npu2;
}

std::vector<const Actor*> DesignResult::actors() const {
  std::vector<const Actor*> all;
  all.reserve(cores.size() + channels.size());
  for (const Actor& core : cores) all.push_back(&core);
  for (const Actor& channel : channels) all.push_back(&channel);
  return all;
}

double DesignResult::share(std::uint64_t some_cycles) const {
  return static_cast<double>(some_cycles) /
         static_cast<double>(std::max<std::uint64_t>(total_cycles(), 1));
}

std::vector<double> DesignResult::microseconds() const {
  std::vector<double> times(cycles.size());
  std::ranges::transform(cycles, times.begin(),
                         [&](std::uint64_t each) { return device().timing().microseconds(each); });
  return times;
}

double DesignResult::compute_share() const {
  if (cores.empty()) return 0;
  // A core that runs on after the sequence may have issued more than the run has cycles.
  std::uint64_t multiplies = 0;
  for (const CoreActor& core : cores)
    multiplies += std::min(core.work.multiplies, core.activity[models::aie::Activity::State::busy]);
  return share(multiplies) / static_cast<double>(cores.size());
}

double DesignResult::device_compute_share() const {
  const unsigned rows = models::aie::array_rows - models::aie::first_compute_row;
  return compute_share() * (static_cast<double>(cores.size()) / (device().columns * rows));
}

std::uint64_t DesignResult::host_bytes(Direction direction) const {
  std::uint64_t words = 0;
  for (const auto& [port, name, activity] : channels) {
    if (port.tile.kind() == models::aie::TileKind::shim && port.direction == direction)
      words += activity.words;
  }
  return 4 * words;
}

double DesignResult::host_share() const {
  const models::aie::Timing::Host& caps = device().timing().host;
  const double read = share(host_bytes(Direction::mm2s));
  const double written = share(host_bytes(Direction::s2mm));
  return std::max({read / caps.read_bytes_per_cycle, written / caps.write_bytes_per_cycle,
                   (read + written) / caps.bytes_per_cycle});
}

}  // namespace tilesim
