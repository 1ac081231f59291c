#pragma once

#include <vector>

#include "models/aie/waiting.hpp"

namespace tilesim::models::aie {

/// A link that its users share evenly, and on which each also has a rate limit of its own. Time is
/// computed, so a move costs one event however long it is and whoever joins in meanwhile.
class Bandwidth {
 public:
  /// Both are in words a cycle.
  Bandwidth(double for_each, double for_all) : for_each_(for_each), for_all_(for_all) {}

  /// Waits for as long as the words take. `done` is the caller's own.
  void move(std::uint64_t words, sc_core::sc_event& done);

  /// How many words a user would have moved by now, had it never paused.
  [[nodiscard]] double progress() const {
    return progress_ + static_cast<double>(present_cycle() - since_) * rate(moves_.size());
  }
  /// The progress() at which a move that starts now is done.
  [[nodiscard]] double goal_for(std::uint64_t words) const {
    return (moves_.empty() ? 0 : progress()) + static_cast<double>(words);
  }
  /// How long a move would take if nothing else changed.
  [[nodiscard]] std::uint64_t cycles_for(std::uint64_t words) const;

 private:
  struct Move {
    double goal;  // In terms of progress().
    sc_core::sc_event* done;
  };

  [[nodiscard]] double rate(std::size_t users) const {
    return std::min(for_each_, for_all_ / static_cast<double>(std::max<std::size_t>(users, 1)));
  }
  template <class Change>
  void change_users(const Change& change);

  double for_each_, for_all_;
  double progress_ = 0;
  std::uint64_t since_ = 0;
  std::vector<Move> moves_;  // By goal. Only the first has its event scheduled.
};

}  // namespace tilesim::models::aie
