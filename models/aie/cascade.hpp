#pragma once

#include <deque>

#include "models/aie/ports.hpp"
#include "models/aie/waiting.hpp"

namespace tilesim::models::aie {

/// The FIFO between the accumulators of two cores.
class Cascade {
 public:
  explicit Cascade(unsigned depth) : depth_(depth) {}

  void put(const CascadeWord& word, Sleeper& thread, Activity& activity) {
    activity.is_sending = true;
    Trail& trail = activity.causality.trail;
    const auto has_room = [&] { return words_.size() < depth_; };
    if (!has_room()) {
      thread.run(changed_.stall_until(has_room, thread, activity, Activity::State::cascade));
      trail.awaited(last_get_);
    }
    words_.emplace_back(word, trail.last());
    activity.causality.send(clock_);
    changed_.wake_all();
  }

  CascadeWord get(Sleeper& thread, Activity& activity) {
    activity.is_sending = false;
    const auto has_word = [&] { return !words_.empty(); };
    thread.run(changed_.stall_until(has_word, thread, activity, Activity::State::cascade));
    const auto [word, put] = words_.front();
    words_.pop_front();
    activity.causality.trail.awaited(put);
    last_get_ = activity.causality.trail.last();
    activity.causality.receive(clock_);
    changed_.wake_all();
    return word;
  }

  void clear() { words_.clear(); }

 private:
  unsigned depth_;
  std::deque<std::pair<CascadeWord, StepId>> words_;
  StepId last_get_ = 0;
  VectorClock clock_;
  WaitList changed_;
};

}  // namespace tilesim::models::aie
