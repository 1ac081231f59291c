#pragma once

#include <cstdint>
#include <systemc>
#include <tlm>

#include "isa/ame/outcome.hpp"

// The modules are loosely timed. A transaction's delay says when it arrives, and comes back saying
// when it is done. Words move through the direct memory interface, so transactions carry none.
namespace tilesim::models::ame {

/// Cycles are what we report. A nanosecond each only gives them a place on SystemC's time axis.
inline constexpr std::uint64_t ticks_per_cycle = 1000;

inline std::uint64_t cycle_after(const sc_core::sc_time& delay) {
  return (sc_core::sc_time_stamp().value() + delay.value()) / ticks_per_cycle;
}

inline sc_core::sc_time delay_until(std::uint64_t cycle) {
  return sc_core::sc_time::from_value(cycle * ticks_per_cycle - sc_core::sc_time_stamp().value());
}

/// Asks for the time that `segments` separate runs of bytes take. Returns when the last is done.
template <class Socket>
std::uint64_t transfer(Socket& socket, tlm::tlm_generic_payload& payload, std::uint64_t now,
                       std::uint64_t address, unsigned segments, unsigned segment_bytes) {
  payload.set_address(address);
  payload.set_data_length(segments * segment_bytes);
  payload.set_streaming_width(segment_bytes);
  sc_core::sc_time delay = delay_until(now);
  socket->b_transport(payload, delay);
  return cycle_after(delay);
}

/// An instruction on its way to the matrix unit. The delay comes back as when it was accepted.
struct MatrixInstruction : tlm::tlm_extension<MatrixInstruction> {
  const tilesim::ame::Work* work = nullptr;
  std::uint64_t finished = 0;  ///< Set by the unit.

  [[nodiscard]] tlm::tlm_extension_base* clone() const override {
    return new MatrixInstruction(*this);
  }
  void copy_from(const tlm::tlm_extension_base& other) override {
    *this = static_cast<const MatrixInstruction&>(other);
  }
};

constexpr std::uint64_t divide_up(std::uint64_t a, std::uint64_t b) { return (a + b - 1) / b; }

}  // namespace tilesim::models::ame
