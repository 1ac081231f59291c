#pragma once

#include "models/aie/activity.hpp"
#include "models/aie/sleeper.hpp"

namespace tilesim::models::aie {

/// Those who wait for a change of something, in the order that they came.
class WaitList {
 public:
  Sleeper::Sleep join(Sleeper& sleeper) {
    sleepers_.push_back(sleeper);
    return sleeper.sleep();
  }
  void wake_all() {
    sleepers_.clear_and_dispose([](Sleeper* sleeper) { sleeper->wake(); });
  }

  /// Waits until `is_ready`, and books the time to `cause`.
  template <class Condition>
  Routine stall_until(const Condition& is_ready, Sleeper& sleeper, Activity& activity,
                      Activity::State cause) {
    return is_ready() ? Routine() : stall(is_ready, sleeper, activity, cause);
  }

 private:
  template <class Condition>
  Routine stall(Condition is_ready, Sleeper& sleeper, Activity& activity, Activity::State cause) {
    activity.enter(cause, present_cycle());
    while (!is_ready()) co_await join(sleeper);
    activity.enter(Activity::State::busy, present_cycle());
  }

  boost::intrusive::list<Sleeper, boost::intrusive::constant_time_size<false>> sleepers_;
};

}  // namespace tilesim::models::aie
