#pragma once

#include <algorithm>
#include <array>

#include "models/aie/device.hpp"

namespace tilesim::models::aie {

struct Descriptor;

/// For how many cycles some words keep each part of the way to host memory busy. The parts work at
/// the same time, so the busiest sets the pace. Words that stay in the array have no load.
struct HostLoad {
  enum Part { reads, writes, reads_and_writes, parts };
  using Parts = std::array<double, parts>;

  double channel = 0;
  Parts shared{};       ///< By all channels.
  Parts unscattered{};  ///< The same, but for the cost of short runs.

  /// Of one word of a shim tile's descriptor.
  static HostLoad of_word(const Descriptor& descriptor, Direction direction, const Timing& timing);

  [[nodiscard]] double cycles() const { return std::max(channel, std::ranges::max(shared)); }
  /// The same words, if they lay in one run.
  [[nodiscard]] HostLoad contiguous() const { return {channel, unscattered, unscattered}; }
  /// Takes on `words` times the load of another channel.
  void add(const HostLoad& other, double words = 1) {
    channel = std::max(channel, other.channel * words);
    for (unsigned part = 0; part < parts; ++part) {
      shared[part] += other.shared[part] * words;
      unscattered[part] += other.unscattered[part] * words;
    }
  }
};

}  // namespace tilesim::models::aie
