#include "models/aie/bandwidth.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tilesim::models::aie {
namespace {

std::uint64_t nearest_cycle(double cycles) {
  return static_cast<std::uint64_t>(std::max(cycles + 0.5, 0.0));
}

unsigned parts_of(const Move& move) {
  unsigned parts = 0;
  for (unsigned part = 0; part < HostLoad::parts; ++part)
    parts |= move.load.shared[part] != 0 ? 1U << part : 0;
  return parts;
}

}  // namespace

void HostBandwidth::carry(Move& move, std::uint32_t words) {
  for (unsigned part = 0; part < HostLoad::parts; ++part)
    total.shared[part] += move.load.shared[part] * words;
  total.requests[move.load.requester] += move.load.requests * words;
  std::vector<Move*>& siblings = by_requester_[move.load.requester];
  catch_up();
  enter_lane(move, words, move.full_rate);
  siblings.push_back(&move);
  share(siblings);
}

void HostBandwidth::drop(Move& move) {
  std::vector<Move*>& siblings = by_requester_[move.load.requester];
  catch_up();
  leave_lane(move);
  std::erase(siblings, &move);
  if (next_ == &move) next_ = nullptr;
  share(siblings);
}

double HostBandwidth::words_left(const Move& move) const {
  const Lane& lane = lanes_[move.lane];
  const double time = lane.time + static_cast<double>(present_cycle() - since_) * lane.speed;
  return (move.end - time) * move.rate;
}

void HostBandwidth::catch_up() {
  const std::uint64_t now = present_cycle();
  const auto cycles = static_cast<double>(now - std::exchange(since_, now));
  for (Lane& lane : lanes_) lane.time += cycles * lane.speed;
}

void HostBandwidth::enter_lane(Move& move, double words, double rate) {
  const unsigned parts = parts_of(move);
  move.lane = std::ranges::find(lanes_, parts, &Lane::parts) - lanes_.begin();
  if (move.lane == lanes_.size()) lanes_.push_back({parts});
  Lane& lane = lanes_[move.lane];
  if (lane.moves.empty()) lane.time = 0;
  move.rate = rate;
  move.end = lane.time + words / rate;
  const auto ends_no_later = [&](const Move* other) { return other->end <= move.end; };
  lane.moves.insert(std::ranges::find_if(lane.moves, ends_no_later), &move);
  for (unsigned part = 0; part < HostLoad::parts; ++part)
    lane.wanted[part] += move.load.shared[part] * rate;
}

void HostBandwidth::leave_lane(const Move& move) {
  Lane& lane = lanes_[move.lane];
  lane.moves.erase(std::find(lane.moves.rbegin(), lane.moves.rend(), &move).base() - 1);
  for (unsigned part = 0; part < HostLoad::parts; ++part)
    lane.wanted[part] -= move.load.shared[part] * move.rate;
  if (lane.moves.empty()) lane.wanted = {};  // Rounding errors end here.
}

// Each shim's two channels settle their requests first.
void HostBandwidth::share(std::span<Move* const> siblings) {
  double asked = 0;
  for (const Move* move : siblings) asked += move->load.requests * move->full_rate;
  for (Move* move : siblings) {
    const double rate = asked > 1 ? move->full_rate / asked : move->full_rate;
    if (rate == move->rate) continue;
    const double words = words_left(*move);
    leave_lane(*move);
    enter_lane(*move, words, rate);
  }
  set_speeds();
  schedule();
}

void HostBandwidth::schedule() {
  Move* first = nullptr;
  double least = INFINITY;
  for (const Lane& lane : lanes_) {
    if (lane.moves.empty()) continue;
    const double cycles = (lane.moves.back()->end - lane.time) / lane.speed;
    if (cycles >= least) continue;
    least = cycles;
    first = lane.moves.back();
  }
  const std::uint64_t end = first == nullptr ? 0 : since_ + nearest_cycle(least);
  if (first == next_ && end == next_end_) return;
  if (next_ != nullptr) next_->sender.cancel_wake();
  next_ = first;
  next_end_ = end;
  if (first != nullptr) first->sender.wake_in(end - since_);
}

// Max-min fairness: the users of the most overloaded part all slow down in the same proportion, and
// the others share what those leave.
void HostBandwidth::set_speeds() {
  HostLoad::Parts spare{1, 1, 1};
  for (unsigned full = 0;;) {  // A bit for each part whose users have their speed.
    HostLoad::Parts wanted{};
    for (const Lane& lane : lanes_) {
      for (unsigned part = 0; part < HostLoad::parts && (lane.parts & full) == 0; ++part)
        wanted[part] += lane.wanted[part];
    }
    double speed = 1;
    unsigned limit = 0;
    for (unsigned part = 0; part < HostLoad::parts; ++part) {
      if (wanted[part] == 0 || wanted[part] * speed <= spare[part]) continue;
      speed = spare[part] / wanted[part];
      limit = 1U << part;
    }
    for (Lane& lane : lanes_) {
      if ((lane.parts & full) != 0) continue;
      lane.speed = speed;
      for (unsigned part = 0; part < HostLoad::parts && (lane.parts & limit) != 0; ++part)
        spare[part] -= lane.wanted[part] * speed;
    }
    if (limit == 0) return;
    full |= limit;
  }
}

std::uint64_t Bandwidth::cycles_alone(std::uint32_t words, const HostLoad& load) const {
  return nearest_cycle(words * std::max(word_cycles_, load.cycles()));
}

double Bandwidth::words_left() const {
  if (move_.load.channel != 0) return host_.words_left(move_);
  return (move_.end - static_cast<double>(present_cycle())) * move_.full_rate;
}

Sleeper::Sleep Bandwidth::begin_move(std::uint32_t words, const HostLoad& load) {
  const std::uint64_t begin = present_cycle();
  move_.load = load;
  move_.full_rate = 1 / std::max(word_cycles_, load.cycles());
  limit_ = Work::stream;
  if (load.channel == 0) {
    move_.end = static_cast<double>(begin) + words / move_.full_rate;
    return move_.sender.sleep_for(cycles_alone(words, load));
  }

  const std::uint64_t at_best =
      nearest_cycle(words * std::max(word_cycles_, load.contiguous_cycles()));
  late_after_ = begin + at_best + at_best / 20 + 1;
  host_.carry(move_, words);
  return move_.sender.sleep();
}

void Bandwidth::end_move() {
  if (!late_after_) return;
  host_.drop(move_);
  if (present_cycle() <= std::exchange(late_after_, std::nullopt)) return;
  // Two such would overload a shim.
  const bool is_scattered = 2 * move_.load.requests > move_.load.channel;
  limit_ = is_scattered ? Work::short_runs : Work::host_memory;
}

}  // namespace tilesim::models::aie
