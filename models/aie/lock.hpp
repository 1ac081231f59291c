#pragma once

#include "models/aie/waiting.hpp"

namespace tilesim::models::aie {

/// A counting semaphore.
class Lock {
 public:
  explicit Lock(LockId id) : id_(id) {}

  [[nodiscard]] LockId id() const { return id_; }
  [[nodiscard]] int value() const { return value_; }

  void set(int value, Causality& by) {
    by.send(clock_);
    value_ = value;
    changed_.notify();
  }

  /// A request of -n waits for n or more, and takes n. Any other waits for just that value.
  void acquire(int request, Activity& activity) {
    activity.lock = id_;
    activity.lock_request = request;
    stall_until([&] { return request < 0 ? value_ + request >= 0 : value_ == request; }, changed_,
                activity, Activity::State::lock);
    if (activity.probe != nullptr) activity.probe->acquired(id_, request);
    activity.causality.receive(clock_);
    if (request < 0) set(value_ + request, activity.causality);
  }

  void release(int amount, const Port& by, Activity& activity) {
    if (activity.probe != nullptr) activity.probe->released(id_, amount);
    const std::int64_t sum = std::int64_t{value_} + amount;
    if (sum < 0 || sum > max_lock_value) {
      throw Fault{by, "took lock " + std::to_string(id_.index) + " of tile " + to_string(id_.tile) +
                          " to " + std::to_string(sum) + ", but a lock holds 0 to 63"};
    }
    set(static_cast<int>(sum), activity.causality);
  }

 private:
  LockId id_;
  int value_ = 0;
  VectorClock clock_;
  sc_core::sc_event changed_;
};

}  // namespace tilesim::models::aie
