#pragma once

#include "models/aie/occupancy.hpp"
#include "models/aie/waiting.hpp"

namespace tilesim::models::aie {

/// A counting semaphore.
class Lock {
 public:
  explicit Lock(LockId id) : id_(id) {}

  [[nodiscard]] LockId id() const { return id_; }
  [[nodiscard]] int value() const { return value_; }

  void report_to(OccupancyMeter& meter) { meters_.push_back(&meter); }
  void forget_meters() { meters_.clear(); }

  /// A write of its register.
  void set(int value, Causality& by) {
    for (OccupancyMeter* meter : meters_) meter->note_value(id_, value, present_cycle());
    suppliers_.fill(by.trail.worked(present_cycle()));
    change_to(value, by);
  }

  /// A request of -n needs n or more, and takes n. Any other needs just that value.
  [[nodiscard]] bool can_acquire(int request) const {
    return request < 0 ? value_ + request >= 0 : value_ == request;
  }
  [[nodiscard]] bool can_release(int amount) const {
    return amount >= -value_ && amount <= max_lock_value - value_;
  }

  /// Waits until it can be acquired.
  Routine await(int request, Sleeper& sleeper, Activity& activity) {
    activity.lock = id_;
    activity.lock_request = request;
    activity.causality.trail.worked(present_cycle());
    return changed_.stall_until([=, this] { return can_acquire(request); }, sleeper, activity,
                                Activity::State::lock);
  }

  void acquire(int request, Activity& activity) {
    if (activity.probe != nullptr) activity.probe->acquired(id_, request);
    activity.causality.receive(clock_);
    const int needed = request < 0 ? -request : value_;
    activity.causality.trail.awaited(supplier(needed - 1), DependenceGraph::count_of(id_));
    if (request >= 0) return;
    std::shift_left(suppliers_.begin(), suppliers_.begin() + 1 + value_, needed);
    change_to(value_ + request, activity.causality);
  }

  void release(int amount, const Port& by, Activity& activity) {
    if (activity.probe != nullptr) activity.probe->released(id_, amount);
    const std::int64_t sum = std::int64_t{value_} + amount;
    if (!can_release(amount)) {
      throw Fault{by, "took lock " + std::to_string(id_.index) + " of tile " + to_string(id_.tile) +
                          " to " + std::to_string(sum) + ", but a lock holds 0 to 63"};
    }
    for (OccupancyMeter* meter : meters_) meter->note_release(id_, amount, present_cycle());
    // An acquire of an exact value awaits the latest release, whichever way that went.
    const StepId step = activity.causality.trail.worked(present_cycle());
    for (int place = std::min<int>(value_, sum - 1); place < sum; ++place) supplier(place) = step;
    change_to(static_cast<int>(sum), activity.causality);
  }

 private:
  void change_to(int value, Causality& by) {
    by.send(clock_);
    value_ = value;
    changed_.wake_all();
  }

  // The step that released one of the counts that it holds, of which the oldest is at place 0.
  // The last one that was taken is at -1.
  StepId& supplier(int place) { return suppliers_[1 + place]; }

  LockId id_;
  int value_ = 0;
  VectorClock clock_;
  WaitList changed_;
  boost::container::small_vector<OccupancyMeter*, 1> meters_;
  std::array<StepId, max_lock_value + 1> suppliers_{};
};

}  // namespace tilesim::models::aie
