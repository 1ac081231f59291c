// Where AMD's API gives other words than a call seems to ask for, so does ours, with a finding.
#pragma once

#include <tilesim/api_quirks.h>

#include "registers.hpp"

namespace aie::detail {

namespace quirk = tilesim::quirk;
using quirk::in_lanes_of;
using quirk::lane_numbers;

/// tilesim::judged for each register of a vector or an accumulator. An operand that is a vector
/// gives the judge its register of the same index.
template <class V>
TILESIM_INLINE V judged_lanes(tilesim::Surprise surprise, auto judge, const V& device,
                              const auto&... operands) {
  const auto beside = []<class T>(const T& operand, unsigned i) __attribute__((always_inline)) {
    if constexpr (std::is_class_v<T>) {
      return operand.registers.held[i];
    } else {
      return operand;
    }
  };
  return V(V::registers_type::from([&](unsigned i) {
    return tilesim::judged(surprise, judge, device.registers.held[i], beside(operands, i)...);
  }));
}

/// For a harm that does not depend on the lanes.
template <class V>
TILESIM_INLINE V harmed_if(bool is_harmed, tilesim::Surprise surprise, const V& device) {
  if (known(!is_harmed)) return device;
  return judged_lanes(surprise, [](auto, bool harmed) { return harmed; }, device, is_harmed);
}

}  // namespace aie::detail
