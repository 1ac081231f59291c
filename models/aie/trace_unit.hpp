#pragma once

#include <algorithm>

#include "models/aie/trace_frames.hpp"

namespace tilesim::models::aie {

/// Records its eight slots in each cycle between a start event and a stop event.
class TraceUnit {
 public:
  /// As its status register has them.
  enum class State { idle = 0, running = 1, overrun = 3 };

  /// Which of the events that it watches are asserted.
  struct Inputs {
    std::uint8_t slots;
    bool starts, stops;
  };

  FrameWriter frames;

  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] bool has_started() const { return since_ != 0; }

  /// The inputs hold from this cycle until the next call.
  void sample(const Inputs& inputs, std::uint64_t cycle, std::uint64_t timer) {
    record_until(cycle);
    slots_ = inputs.slots;
    if (state_ == State::running && inputs.stops) {
      frames.stop(std::max(cycle, since_));
      state_ = State::idle;
    } else if (state_ == State::idle && inputs.starts) {
      since_ = cycle + 1;
      frames.start(since_, timer);
      state_ = State::running;
    }
  }

  void record_until(std::uint64_t cycle) {
    if (state_ == State::running && cycle > since_)
      frames.record(slots_, std::exchange(since_, cycle), cycle);
  }

  /// Its packets were not taken, so it records no more until it is set up again.
  void overrun() {
    state_ = State::overrun;
    frames = {};
  }
  void rearm() {
    if (state_ == State::overrun) state_ = State::idle;
  }

 private:
  State state_ = State::idle;
  std::uint8_t slots_ = 0;
  std::uint64_t since_ = 0;
};

}  // namespace tilesim::models::aie
