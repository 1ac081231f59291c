#pragma once

#include <array>
#include <cstdint>
#include <cstring>

namespace tilesim::aie {

/// One operand or result of a machine operation: a scalar, a vector or an accumulator.
/// Its shape is the type that the guest used, so one function serves every width.
struct Register {
  static constexpr unsigned capacity = 256;

  alignas(64) std::array<std::uint8_t, capacity> bytes{};
  std::uint16_t size = 0;
  std::uint16_t lane_size = 1;

  [[nodiscard]] unsigned lanes() const { return size / lane_size; }

  // An index wraps at the capacity, so a guest that lies about a shape cannot reach host memory.
  template <class Lane>
  [[nodiscard]] Lane get(unsigned index) const {
    Lane lane;
    std::memcpy(&lane, &bytes[index * sizeof(Lane) % capacity], sizeof(Lane));
    return lane;
  }

  template <class Lane>
  void set(unsigned index, Lane lane) {
    std::memcpy(&bytes[index * sizeof(Lane) % capacity], &lane, sizeof(Lane));
  }
};

}  // namespace tilesim::aie
