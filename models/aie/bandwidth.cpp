#include "models/aie/bandwidth.hpp"

#include <cmath>

namespace tilesim::models::aie {
namespace {

// Less the rounding error of the sums that led here.
std::uint64_t whole_cycles(double cycles) { return std::max(std::ceil(cycles - 1e-4), 0.0); }

}  // namespace

std::uint64_t Bandwidth::cycles_for(std::uint64_t words) const {
  return whole_cycles(static_cast<double>(words) / rate(moves_.size() + 1));
}

template <class Change>
void Bandwidth::change_users(const Change& change) {
  progress_ = moves_.empty() ? 0 : progress();
  since_ = present_cycle();
  if (!moves_.empty()) moves_.front().done->cancel();
  change();
  if (moves_.empty()) return;
  const auto& [goal, done] = moves_.front();
  done->notify(duration_of(whole_cycles((goal - progress_) / rate(moves_.size()))));
}

void Bandwidth::move(std::uint64_t words, sc_core::sc_event& done) {
  const double goal = goal_for(words);
  change_users([&] {
    moves_.insert(std::ranges::upper_bound(moves_, goal, {}, &Move::goal), {goal, &done});
  });
  const auto leave = [&] {
    change_users([&] { moves_.erase(std::ranges::find(moves_, &done, &Move::done)); });
  };
  try {
    sc_core::wait(done);
  } catch (const sc_core::sc_unwind_exception&) {  // The channel has been reset.
    leave();
    throw;
  }
  leave();
}

}  // namespace tilesim::models::aie
