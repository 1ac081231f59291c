#pragma once

#include <deque>

#include "models/aie/ports.hpp"
#include "models/aie/waiting.hpp"

namespace tilesim::models::aie {

/// The FIFO between the accumulators of two cores.
class Cascade {
 public:
  explicit Cascade(unsigned depth) : depth_(depth) {}

  void put(const CascadeWord& word, Activity& activity) {
    activity.is_sending = true;
    stall_until([&] { return words_.size() < depth_; }, changed_, activity,
                Activity::State::cascade);
    words_.push_back(word);
    activity.causality.send(clock_);
    changed_.notify();
  }

  CascadeWord get(Activity& activity) {
    activity.is_sending = false;
    stall_until([&] { return !words_.empty(); }, changed_, activity, Activity::State::cascade);
    const CascadeWord word = words_.front();
    words_.pop_front();
    activity.causality.receive(clock_);
    changed_.notify();
    return word;
  }

  void clear() { words_.clear(); }

 private:
  unsigned depth_;
  std::deque<CascadeWord> words_;
  VectorClock clock_;
  sc_core::sc_event changed_;
};

}  // namespace tilesim::models::aie
